// The page of one game: its board, and the cards and controls around it.

import { AnalysisCard } from "./analysis.js";
import { get } from "./api.js";
import { byId, enable, fill, number, onPress, setText, showError } from "./dom.js";
import { Editor } from "./editor.js";
import { Game } from "./game.js";
import { GameCard } from "./game_card.js";
import { Headline } from "./headline.js";
import { listenToKeys } from "./keys.js";
import { MoveList } from "./move_list.js";
import { rememberGame, rememberSettings, startGame } from "./opening.js";
import { PlayersCard } from "./players.js";
import { RecentGames } from "./recent.js";
import { ReviewCard } from "./review.js";
import { settingsOf } from "./settings.js";

// Resolves to the function that shows the page, which returns the one that leaves it.
export async function prepareGamePage(entry, view, openGame) {
  const [module, agents] = await Promise.all([import(`./boards/${entry.kind}.js`), get(`games/${view.id}/agents`)]);
  return (arrival) => {
    const page = new GamePage(entry, view, module, agents, openGame);
    page.arrive(arrival);
    return () => page.close();
  };
}

// Each card is handed this page. It has `draw()`, and perhaps `refresh()` and `close()`.
class GamePage {
  #leaving = new AbortController();
  #secondClick = false;

  constructor(entry, view, module, agents, openGame) {
    const { settings, missing } = settingsOf(entry, view, agents), redraw = () => this.draw();
    Object.assign(this, { entry, agents, missing, openGame, game: new Game(entry, view, settings) });
    this.board = new module.Board(entry, {
      play: (step) => this.play(step),
      refuse: (why) => this.game.tell(why),
      paint: (row, column) => this.editor.paint(row, column),
      edit: (change) => this.editor.edit(change),
      newGame: (options) => this.newGame(options).catch(showError),
      redraw,
    });
    this.editor = new Editor(entry, module, {
      start: (options) => this.#openPosition(options),
      hint: () => this.#hint(),
      closed: () => this.#leaveEditor(),
      redraw,
    });
    this.review = new ReviewCard(this);
    this.cards = [Headline, MoveList, AnalysisCard, PlayersCard, GameCard, RecentGames].map((Card) => new Card(this));
    this.cards.push(this.review);
    fill(byId("board"), this.board.element);
    fill(byId("variant"));
    fill(byId("editing"), this.editor.element);
    this.game.onChange = redraw;
    this.#wire();
  }

  arrive({ notice = "", wantsHint }) {
    const { game, missing } = this;
    game.notice = missing.length ? `${missing.join(" and ")} cannot play this game. Choose another under Players.` : notice;
    rememberGame(game.view);
    byId("play").inert = false;
    game.begin();
    if (wantsHint) game.askHint();
    scrollTo(0, 0);
    this.board.focus();
  }

  close() {
    this.#leaving.abort();
    byId("play").inert = true; // Until the next game is drawn, a press would go to this one.
    for (const part of [this.game, this.board, ...this.cards]) part.close?.();
  }

  get closed() {
    return this.#leaving.signal.aborted;
  }

  // The second click of a double click would be a move for the other side.
  play(step) {
    if (this.board.queuesMoves) this.game.queue(step);
    else if (!this.#secondClick) this.game.play(step);
  }

  // Makes a button's handler for something that is seen on the board, which on a phone may be out of view.
  onBoard(action) {
    return (event) => {
      if (event.detail === 2) return; // What is under the pointer has changed since the first click.
      action();
      this.revealBoard();
    };
  }

  revealBoard() {
    const { top, bottom } = byId("board").getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) byId("stage").scrollIntoView({ block: "start" });
  }

  async newGame(options) {
    const kept = this.game.view.length || this.game.view.side_lines;
    const view = await startGame(this.entry, { ...this.board.variant, ...options });
    if (!this.closed) await this.openGame(view, { notice: kept ? "The last game is kept under Recent games." : "" });
  }

  async edit(assist) {
    await this.game.hold(true);
    this.game.notice = "";
    this.editor.open(this.game.view, { assist });
    this.draw();
    this.revealBoard();
  }

  draw() {
    if (this.closed) return;
    const { view, hint, acceptsMoves, settings } = this.game, { draft } = this.editor;
    byId("editing").hidden = !draft;
    for (const id of ["study", "setup", "controls"]) byId(id).hidden = Boolean(draft);
    const home = draft ? this.editor.variant : byId("variant"), { card } = this.board;
    if (card && card.parentNode !== home) home.append(card);
    const marks = { hint: hint ?? this.review.hintHere(), active: acceptsMoves, editing: false };
    this.board.show(draft ?? view, draft ? { hint: null, active: false, editing: true } : marks);
    this.#drawControls();
    for (const card of this.cards) card.draw();
    rememberSettings(view, settings);
  }

  #wire() {
    const { game } = this, { signal } = this.#leaving;
    const actions = {
      first: () => game.seek(0),
      back: () => game.move(-1),
      pause: () => game.togglePlay(),
      step: () => game.step(),
      last: () => game.goToEnd(),
      undo: () => game.undo(),
      hint: () => this.#hint(),
      "take-over": () => (game.hasPerson ? game.handBack() : game.takeOver(), this.board.focus()),
    };
    for (const [id, action] of Object.entries(actions)) onPress(byId(id), action);
    byId("ply").oninput = (event) => game.seek(event.target.valueAsNumber);
    listenToKeys(this, actions, signal);
    const noteClick = (event) => (this.#secondClick = event.type === "click" && event.detail === 2);
    for (const kind of ["click", "keydown", "pointerdown"]) addEventListener(kind, noteClick, { capture: true, signal });
    addEventListener("pagehide", () => game.flush(), { signal });
    addEventListener("focus", () => this.#catchUp(), { signal });
  }

  // A hint for a position that is gone at once would never be seen.
  #hint() {
    const { game } = this;
    if (!game.view.legal.length) return game.tell("There is no move to give a hint for.");
    if (game.playing && (game.replaying || !game.hasPerson)) game.togglePlay();
    game.askHint();
    this.revealBoard();
  }

  // Another tab may have moved, and a training run may have made a model.
  async #catchUp() {
    if (!this.editor.draft) this.game.catchUp();
    for (const card of this.cards) card.refresh?.();
    const agents = await get(`games/${this.game.view.id}/agents`).catch(() => this.agents);
    if (JSON.stringify(agents) !== JSON.stringify(this.agents)) this.agents = agents;
    this.draw();
  }

  async #openPosition(options) {
    const { view, settings: { players, adviser, always, speed } } = this.game, { assist } = options;
    const settings = { players: assist ? [null] : players, adviser, always: always || assist, speed, paused: !assist };
    const opened = await startGame(this.entry, { ...options, like: view.id, settings });
    if (!this.closed) await this.openGame(opened, { wantsHint: true });
  }

  #leaveEditor() {
    if (this.closed) return;
    this.game.hold(false);
    this.board.focus();
  }

  #drawControls() {
    const { view, playing, inThePast, agentToMove, hasPerson, settings: { relieved } } = this.game;
    setText(byId("pause"), playing ? "Pause" : "Play");
    byId("pause").classList.toggle("main", !playing && !inThePast && agentToMove !== null);
    byId("new").classList.toggle("main", view.over);
    for (const id of ["pause", "step"]) enable(byId(id), inThePast || agentToMove !== null);
    for (const id of ["first", "back", "undo"]) enable(byId(id), view.ply > 0);
    enable(byId("last"), inThePast);
    enable(byId("hint"), view.legal.length > 0);
    byId("take-over").hidden = view.over || (hasPerson && !relieved);
    setText(byId("take-over"), hasPerson ? "Hand back" : "Take over");
    byId("ply").max = view.length;
    if (!byId("ply").matches(":active")) byId("ply").value = view.ply;
    setText(byId("count"), `${number(view.ply)} / ${number(view.length)}`);
  }
}
