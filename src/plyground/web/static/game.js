// One game as the page follows it. The server has the rules and the tree, and the page draws `view`.
//
// A person's changes go to the server one after another. An agent's thinking runs beside them, and
// its answer counts only if nothing has changed since it was asked for.

import { get, post, sendOnLeaving } from "./api.js";
import { showError } from "./dom.js";
import { SettingsWriter, SPEEDS } from "./settings.js";

const MOST_MOVES = 5000, MOST_REPLAYED = 200, FRAME_MS = 33, REPLY_MS = 250;
const HINTED_SPEED = 4; // Up to here, an agent that is watched waits for each hint.
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

export class Game {
  hint = null;
  notice = ""; // Why the last press did nothing, or what it did.
  resigned = null; // The name of the agent that gave up here.
  thinking = false;
  replaying = false; // Moves that are in the line already are being played through.
  onChange = () => {};
  #changes = Promise.resolve();
  #pending = 0;
  #epoch = 0;
  #hintEpoch = null;
  #keys = []; // Steps that wait for their request.
  #sentKeys = null; // The request of steps that has no answer yet.
  #wantedPly = null;
  #running = false;
  #held = false;
  #closed = false;
  #writer;

  constructor(entry, view, settings) {
    Object.assign(this, { entry, view, settings });
    this.#writer = new SettingsWriter(view.id, settings);
  }

  begin() {
    this.#show(this.view);
    this.#goOn();
  }

  close() {
    this.#closed = true;
    this.onChange = () => {};
    if (this.thinking || this.hinting) sendOnLeaving("POST", this.#path("stop"));
  }

  // Steps that are sent twice from one node are made once, so those under way go along again.
  flush() {
    this.#writer.writeOnLeaving();
    const { node, steps } = this.#sentKeys ?? { node: this.view.node, steps: [] };
    const body = { node, steps: [...steps, ...this.#keys], skip_illegal: true };
    if (body.steps.length) sendOnLeaving("POST", this.#path("steps"), body);
  }

  // Resolves when the server has answered all that was asked so far.
  settled() {
    return this.#changes;
  }

  get agentToMove() {
    return (this.view.to_move && this.settings.players[this.view.to_move - 1]) || null;
  }

  get hasPerson() {
    return this.settings.players.includes(null);
  }

  get inThePast() {
    return this.view.ply < this.view.length;
  }

  get hinting() {
    return this.#hintEpoch === this.#epoch;
  }

  // Whether moves come by themselves.
  get playing() {
    return !this.settings.paused && (this.#replays || this.agentToMove !== null);
  }

  get acceptsMoves() {
    return !this.view.over && !this.playing;
  }

  get #replays() {
    return this.replaying && this.inThePast;
  }

  tell(notice) {
    this.notice = notice;
    this.onChange();
  }

  // A move counts only in the position that the person saw.
  play(step) {
    if (this.view.over) return this.tell("The game is over. Go back to try another move, or start a new game.");
    if (this.#replays) return this.tell("The game is being replayed. Press Pause to move here.");
    if (this.playing) return this.tell(`It is ${this.agentToMove.name}'s turn. Press Pause to move for it.`);
    const { node } = this.view;
    this.#change(async () => {
      if (this.view.node !== node) return this.view;
      const view = await this.#sendSteps({ node, steps: [step] });
      this.#pause(!this.hasPerson);
      return view;
    });
  }

  // Every key joins the queue. A legal one takes the game over from an agent that is playing.
  queue(step) {
    if (this.playing && !this.view.legal.includes(step)) return this.tell(`'${step}' is not legal here.`);
    if (this.playing && !this.#replays) this.#relieveAgent();
    this.#pause(!this.hasPerson);
    const steps = this.#keys;
    if (steps.push(step) > 1) return;
    this.#change(() => this.#sendSteps({ node: this.view.node, steps: steps.splice(0), skip_illegal: true }));
    this.#keys = steps;
  }

  // A line that an agent expects from `node` becomes a side line, which is viewed after `shown` of its steps.
  explore(node, steps, shown) {
    this.#pause(true);
    return this.#change(async () => {
      const end = await this.#ask("steps", { node, steps, aside: true });
      return shown < steps.length ? this.#ask("seek", { ply: end.ply - steps.length + shown }) : end;
    });
  }

  undo() {
    const people = [1, 2].filter((player) => this.settings.players[player - 1] === null);
    this.#pause(true);
    this.#change(async () => {
      const { node } = this.view;
      const view = await this.#ask("undo", { node, ...(people.length && { players: people }) });
      this.#pause(!people.length || view.ply < view.length);
      return view.node === node ? { ...view, refused: "You have no move to take back." } : view;
    });
  }

  // Of the places that a slider passes, only the latest is asked for.
  seek(ply) {
    const waiting = this.#wantedPly !== null;
    this.#wantedPly = ply;
    this.#pause(true);
    if (waiting) return;
    this.#change(() => {
      const wanted = this.#wantedPly;
      this.#wantedPly = null;
      return this.#ask("seek", { ply: wanted });
    });
  }

  move(plies) {
    return this.#look("seek", () => ({ ply: Math.max(this.view.ply + plies, 0) }));
  }

  goToEnd() {
    return this.#look("seek", () => ({ ply: this.view.length }));
  }

  goTo(node) {
    return this.#look("seek", () => ({ node }));
  }

  // To the move of the main line that the line in view takes the place of.
  goToMainLine() {
    const fork = () => this.view.tree.find(({ main }) => !main)?.ply ?? this.view.ply;
    return this.#look("seek", () => ({ ply: fork(), main: true }));
  }

  promote(node) {
    return this.#change(() => this.#ask("promote", { node }));
  }

  deleteLine(node) {
    return this.#look("delete-line", () => ({ node }));
  }

  async step() {
    if (this.inThePast || this.#pending) return this.move(1);
    await this.set({ paused: true });
    if (this.agentToMove && !this.thinking) await this.#askAgents(1);
  }

  togglePlay() {
    const paused = this.playing;
    this.replaying = !paused && this.inThePast;
    this.set({ paused });
  }

  // Agents that are left to themselves wait for Play, since the person may be about to take the other side.
  seat(players) {
    const wasWatched = !this.hasPerson && this.playing;
    this.replaying = false;
    this.set({ players, relieved: null, paused: this.inThePast || !(players.includes(null) || wasWatched) });
  }

  takeOver() {
    this.#relieveAgent();
    this.#pause(this.inThePast);
    this.set({});
  }

  handBack() {
    const { players, relieved: { side, choice } } = this.settings;
    this.replaying = false;
    this.set({ players: players.with(side, choice), relieved: null, paused: false });
  }

  // Searches that were begun under the old settings end.
  set(settings) {
    const searching = this.thinking || this.hinting;
    if (settings.adviser) this.hint = null;
    Object.assign(this.settings, settings);
    this.onChange();
    return this.#change(() => (searching ? this.#ask("stop") : this.view));
  }

  setSpeed(speed) {
    this.settings.speed = speed;
    this.#show(this.view);
  }

  // While the editor is open, nothing moves.
  hold(held) {
    this.#held = held;
    return this.set({});
  }

  // Another tab may have played on.
  async catchUp() {
    if (this.#pending || this.thinking) return;
    const epoch = this.#epoch, view = await get(`games/${this.view.id}`).catch(() => null);
    if (!view || epoch !== this.#epoch || view.revision === this.view.revision) return;
    if (view.ply < view.length) this.#pause(true);
    this.#change(() => view);
  }

  async askHint() {
    await this.#changes;
    if (this.hinting || this.#closed || !this.view.legal.length) return;
    const epoch = (this.#hintEpoch = this.#epoch);
    this.onChange();
    try {
      const hint = await this.#ask(`hint?node=${this.view.node}`, this.settings.adviser);
      if (epoch === this.#epoch) this.hint = hint;
    } catch (error) {
      if (epoch === this.#epoch && !this.#closed) showError(error);
    }
    if (this.#hintEpoch === epoch) this.#hintEpoch = null;
    this.onChange();
  }

  #path(action) {
    return `games/${this.view.id}/${action}`;
  }

  #ask(action, body) {
    return post(this.#path(action), body);
  }

  async #sendSteps(body) {
    this.#sentKeys = body;
    try {
      return await this.#ask("steps", body);
    } finally {
      this.#sentKeys = null;
    }
  }

  #look(action, body) {
    this.#pause(true);
    return this.#change(() => this.#ask(action, body()));
  }

  #pause(paused) {
    this.settings.paused = paused;
    this.replaying = false;
  }

  #relieveAgent() {
    const side = (this.view.to_move ?? 1) - 1, { players } = this.settings;
    Object.assign(this.settings, { relieved: { side, choice: players[side] }, players: players.with(side, null) });
  }

  // Resolves to whether the server agreed.
  #change(ask) {
    this.#epoch++;
    this.#pending++;
    this.#keys = []; // A key pressed from now on comes after this change.
    return (this.#changes = this.#changes.then(async () => {
      try {
        const view = await ask();
        if (view !== this.view) this.notice = view.refused ?? "";
        this.#show(view);
        return true;
      } catch (error) {
        if (error.status === 400) this.notice = error.message;
        else if (!this.#closed) showError(error);
        if (this.replaying) this.#pause(true);
        this.onChange();
        return false;
      } finally {
        if (--this.#pending === 0) this.#goOn();
      }
    }));
  }

  #show(view) {
    if (view.node !== this.view.node) this.hint = this.resigned = null;
    this.view = view;
    this.replaying &&= this.inThePast;
    this.#writer.write();
    this.onChange();
  }

  get #idle() {
    return !this.#closed && !this.#held && !this.#pending;
  }

  async #goOn() {
    if (this.#running) return;
    this.#running = true;
    let began = performance.now();
    while (this.#idle && this.playing) {
      const speed = SPEEDS[this.settings.speed], epoch = this.#epoch, replies = this.hasPerson && !this.#replays;
      if (this.settings.always && !replies && speed <= HINTED_SPEED) await this.askHint();
      const count = replies ? 1 : Math.min(Math.ceil((speed * FRAME_MS) / 1000), MOST_MOVES);
      await sleep(began + (replies ? REPLY_MS : (1000 * count) / speed) - performance.now());
      began = performance.now();
      if (epoch !== this.#epoch || !this.#idle || !this.playing) continue;
      const ply = this.view.ply + Math.min(count, MOST_REPLAYED);
      await (this.#replays ? this.#change(() => this.#ask("seek", { ply })) : this.#askAgents(count));
    }
    this.#running = false;
    if (this.settings.always && this.#idle && !this.hint) this.askHint();
  }

  async #askAgents(count) {
    const epoch = this.#epoch, { players } = this.settings;
    this.thinking = true;
    this.onChange();
    try {
      const view = await this.#ask("agent-moves", { players, count, node: this.view.node });
      this.thinking = false;
      if (epoch !== this.#epoch) return void this.#change(() => get(`games/${view.id}`));
      this.#epoch++;
      this.notice = "";
      if (view.resigned) this.#pause(true);
      this.#show(view);
      this.resigned = view.resigned ? players[view.to_move - 1].name : null;
      this.#goOn();
    } catch (error) {
      this.thinking = false;
      if (epoch === this.#epoch) this.#pause(true);
      if (!this.#closed) showError(error);
    }
    this.onChange();
  }
}
