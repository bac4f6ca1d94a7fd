// The page of one game: its board, its controls and its keys.

import { showAnalysis } from "./analysis.js";
import { OthelloBoard, TicTacToeBoard } from "./boards/marks.js";
import { PlainBoard } from "./boards/plain.js";
import { SantoriniBoard } from "./boards/santorini.js";
import { TilesBoard } from "./boards/tiles.js";
import { byId, enable, fill, html, number, onPress, showFault } from "./dom.js";
import { Editor } from "./editor.js";
import { Game, SPEEDS } from "./game.js";
import { recordText } from "./keeping.js";
import { Seat } from "./seat.js";

const BOARDS = {
  2048: TilesBoard,
  tictactoe: TicTacToeBoard,
  santorini: SantoriniBoard,
  othello: OthelloBoard,
  plain: PlainBoard,
};
const KEYS = { n: "new", u: "undo", h: "hint", p: "pause", "[": "back", "]": "step", home: "first", end: "last" };
const KEYS_FOR_TWO = { arrowleft: "back", arrowright: "step" };
const MAX_RECORD_BYTES = 4 * 2 ** 20 - 1000, SLOW_MS = 4000;

// Returns the function that leaves the page.
export function showGame(entry, loaded) {
  const page = new Page(entry);
  page.game.open(loaded).then(() => page.board.focus());
  return () => page.close();
}

class Page {
  #listed = null;
  #slow = null;

  constructor(entry) {
    const game = (this.game = new Game(entry));
    this.solo = entry.players.length === 1;
    const paint = (row, column) => this.editor.paint(row, column);
    this.board = new BOARDS[entry.kind](entry, (step) => game.play(step), paint, () => this.#draw());
    this.editor = new Editor(game, () => this.#draw(), () => this.board.focus());
    this.seats = entry.players.map((title, side) => new Seat(title, entry.agents, true, (choice) => {
      const players = game.settings.players.with(side, choice);
      game.set(this.solo && choice ? { players, adviser: choice, paused: false } : { players });
    }));
    this.adviser = new Seat("Ask", entry.agents, false, (adviser) => {
      const again = game.hint !== null;
      game.set({ adviser }).then(() => again && game.askHint());
    });
    fill(byId("board"), this.board.element);
    fill(byId("players"), this.seats.map((seat) => seat.element));
    fill(byId("adviser"), this.adviser.element);
    byId("history").hidden = this.solo;
    byId("sizing").hidden = byId("assist").hidden = !this.solo;
    byId("seed").value = byId("size").value = "";
    byId("speed").max = SPEEDS.length - 1;
    game.onChange = () => this.#draw();
    this.#wire();
  }

  close() {
    this.game.close();
    this.board.close?.();
    clearTimeout(this.#slow);
    onkeydown = null;
  }

  #wire() {
    const game = this.game;
    const actions = {
      new: () => this.#start(),
      undo: () => game.undo(),
      hint: () => game.askHint(),
      pause: () => game.set({ paused: !game.settings.paused }),
      first: () => game.seek(0),
      back: () => game.move(-1),
      step: () => game.step(),
      last: () => game.seek(game.view.length),
      "take-over": () => (game.takeOver(), this.board.focus()),
      edit: () => this.editor.open(false),
      assist: () => this.editor.open(true),
      save: () => this.#save().catch((fault) => showFault(fault.message)),
      load: () => byId("file").click(),
    };
    for (const [id, action] of Object.entries(actions)) onPress(byId(id), action);
    byId("setup").onsubmit = (event) => (event.preventDefault(), this.#start());
    byId("ply").oninput = (event) => game.seek(event.target.valueAsNumber);
    byId("speed").oninput = (event) => game.setSpeed(event.target.valueAsNumber);
    byId("always").onchange = (event) => game.set({ always: event.target.checked });
    byId("file").onchange = async ({ target }) => {
      const [file] = target.files;
      if (file?.size > MAX_RECORD_BYTES) showFault("A record may hold at most 4 MB.");
      else if (file) await game.load(await file.text());
      target.value = "";
    };
    onkeydown = (event) => {
      const key = event.key.toLowerCase();
      const typing = event.target.matches("select, textarea, input:not([type=checkbox])");
      if (typing || event.ctrlKey || event.metaKey || event.altKey || !game.view) return;
      if (this.board.press(key, event)) return event.preventDefault();
      const id = KEYS[key] ?? (!this.solo && KEYS_FOR_TWO[key]);
      if (id && !this.editor.draft) {
        event.preventDefault();
        // Keys that are still in the queue may have made a move to undo.
        id === "undo" ? game.undo() : byId(id).click();
      }
    };
  }

  async #start() {
    const seed = byId("seed").value.trim(), { rows } = this.game.view;
    if (!/^\d{0,15}$/.test(seed)) return showFault("A seed is a whole number of up to 15 digits.");
    const typedSize = byId("size").value.trim();
    const size = this.solo ? typedSize || `${rows.length}x${rows[0].length}` : null;
    if (await this.game.start({ seed: seed ? Number(seed) : null, size })) this.board.focus();
  }

  async #save() {
    const { id, kind } = this.game.view;
    const href = URL.createObjectURL(new Blob([await recordText(id)]));
    html("a", { href, download: `${kind === "plain" ? "game" : kind}.json` }).click();
    URL.revokeObjectURL(href);
  }

  #draw() {
    const { view, settings, hint } = this.game, { draft } = this.editor;
    byId("play").hidden = false;
    byId("cards").hidden = byId("transport").hidden = draft !== null;
    this.board.show(draft ?? view, draft ? { editing: true } : { hint, active: this.game.acceptsMoves });
    this.#drawHeadline();
    this.#drawTransport();
    this.seats.forEach((seat, side) => seat.show(settings.players[side]));
    this.adviser.show(settings.adviser);
    byId("players").hidden = view.assist;
    byId("always").checked = settings.always;
    byId("take-over").hidden = this.game.hasPerson;
    enable(byId("undo"), view.ply > 0);
    enable(byId("hint"), view.legal.length > 0);
    const origin = this.game.replaying ? "A game of a run." : `This game's seed is ${view.seed}.`;
    const rules = this.solo && /four=|target=/.test(view.rules) ? ` Its rules are ${view.rules}.` : "";
    byId("about").textContent = (view.assist ? "Assisting a game played elsewhere." : origin) + rules;
    if (this.solo) byId("size").placeholder = `${view.rows.length}x${view.rows[0].length}`;
    else this.#drawMoves();
    showAnalysis(this.game);
  }

  #drawHeadline() {
    const { view, note, thinking, agentToMove, settings } = this.game;
    let status = note || view.status;
    if (this.editor.draft) status = "Pick what a cell becomes, then press the cell.";
    else if (this.game.acceptsMoves && !agentToMove) status = `${status} ${this.board.advice(view)}`;
    else if (agentToMove && !note) {
      const doing = settings.paused && !thinking ? "is paused" : this.solo ? "is playing" : "is thinking";
      status = `${status} ${agentToMove.name} ${doing}.`;
    }
    if (byId("status").textContent !== status.trim()) byId("status").textContent = status.trim();
    clearTimeout(this.#slow);
    const explain = () => byId("status").append(" The first use of an agent compiles it.");
    if (thinking || this.game.hinting !== false) this.#slow = setTimeout(explain, SLOW_MS);
    const { score } = view;
    const discs = Array.isArray(score) ? `Black ${score[0]}, White ${score[1]}` : "";
    byId("score").textContent = this.editor.draft ? "" : this.solo ? `Score ${number(score)}` : discs;
  }

  #drawTransport() {
    const { view, settings, canAdvance } = this.game, speed = SPEEDS[settings.speed];
    byId("pause").textContent = settings.paused || !canAdvance ? "Play" : "Pause";
    for (const id of ["pause", "step"]) enable(byId(id), canAdvance);
    for (const id of ["first", "back"]) enable(byId(id), view.ply > 0);
    enable(byId("last"), view.ply < view.length);
    byId("ply").max = view.length;
    if (!byId("ply").matches(":active")) byId("ply").value = view.ply;
    byId("count").textContent = `${number(view.ply)} / ${number(view.length)}`;
    byId("pace").hidden = this.game.hasPerson && view.ply === view.length;
    byId("speed").value = settings.speed;
    byId("rate").textContent = byId("speed").ariaValueText = speed === Infinity ? "fastest" : `${speed} a second`;
  }

  #drawMoves() {
    const { moves, ply } = this.game.view, list = byId("moves");
    if (this.#listed !== moves.join(";")) {
      this.#listed = moves.join(";");
      fill(list, moves.map((move, place) => {
        const onclick = () => this.game.seek(place + 1);
        return html("button", { onclick, tabindex: -1 }, html("small", {}, `${place + 1}`), move);
      }));
    }
    [...list.children].forEach((button, place) => button.setAttribute("aria-pressed", place === ply - 1));
    list.scrollTop = (list.children[ply - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
    byId("history").hidden = !moves.length;
  }
}
