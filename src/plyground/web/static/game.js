// One game as the page follows it. The server has the rules, and the boards only draw `view`.
//
// A person's changes go to the server one after another. An agent's thinking runs beside them, and
// its answer counts only if nothing has changed since it was asked for.

import { get, post, request } from "./api.js";
import { showFault } from "./dom.js";
import { keepPlace, keepRecord, restore } from "./keeping.js";

export const SPEEDS = [1, 2, 4, 8, 20, 60, 200, 1000, Infinity]; // Moves a second.
const MOST_MOVES = 5000, MOST_REPLAYED = 200, FRAME_MS = 33, REPLY_MS = 250, KEEP_MS = 400;
const LONGEST_UNKEPT_MS = 5000;
const HINTED_SPEED = 4; // Up to here, an agent that is watched waits for each hint.
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

export class Game {
  view = null;
  hint = null;
  note = "";
  thinking = false;
  hinting = false;
  replaying = false; // A run's game is kept apart, so that the person's own waits for them.
  onChange = () => {};
  #changes = Promise.resolve();
  #pending = 0;
  #epoch = 0;
  #steps = [];
  #wantedPly = null;
  #running = false;
  #closed = false;
  #keeping = null;
  #keptAt = performance.now();

  constructor(entry) {
    this.entry = entry;
    const solo = entry.players.length === 1;
    const players = solo ? [null] : [null, { name: "best", level: 4 }];
    const adviser = { name: "best" };
    this.settings = { players, adviser, always: false, paused: false, speed: solo ? 3 : 1 };
  }

  // With a view, it is a game that has just been loaded, for people to look through.
  async open(view) {
    this.replaying = Boolean(view);
    if (view) return this.#change(() => view, () => this.#handOver());
    const kept = await restore(this.entry.name).catch((fault) => showFault(fault.message));
    if (!kept) return this.start({});
    const known = (choice) => this.entry.agents.some((agent) => agent.name === choice?.name);
    const { players, adviser } = kept.settings;
    Object.assign(this.settings, kept.settings, {
      players: players.map((choice) => (known(choice) ? choice : null)),
      adviser: known(adviser) ? adviser : this.settings.adviser,
    });
    return this.#change(() => kept.view);
  }

  close() {
    this.#closed = true;
    this.onChange = () => {};
    if (this.thinking || this.hinting) this.#ask("stop").catch(() => {});
  }

  get agentToMove() {
    return (this.view.to_move && this.settings.players[this.view.to_move - 1]) || null;
  }

  get hasPerson() {
    return this.settings.players.includes(null);
  }

  get canAdvance() {
    return this.view.ply < this.view.length || this.agentToMove !== null;
  }

  get acceptsMoves() {
    return !this.view.over && (this.settings.paused || !this.agentToMove);
  }

  start(options, settings = { paused: false }) {
    const ask = () => post("games", { game: this.entry.name, ...options });
    return this.#change(ask, () => {
      Object.assign(this.settings, settings);
      this.replaying = false;
    });
  }

  load(text) {
    const ask = async () => {
      const view = await post("records", { text });
      if (view.game === this.entry.name) return view;
      throw new Error(`That is a game of ${view.game}. Load it on that game's page.`);
    };
    return this.#change(ask, () => {
      this.#handOver();
      this.replaying = false;
    });
  }

  // A move counts only in the position that the person saw, so a double click is one move.
  play(step) {
    if (this.entry.players.length === 1) return this.#queue(step);
    if (!this.acceptsMoves) return;
    if (this.hasPerson) this.settings.paused = false;
    const seen = this.view.position;
    this.#change(() => (this.view.position === seen ? this.#ask("steps", { steps: [step] }) : this.view));
  }

  // In 2048 every key joins the queue, and takes the game over from an agent.
  #queue(step) {
    Object.assign(this.settings, { players: [null], paused: false });
    const queue = this.#steps;
    if (queue.push(step) > 1) return;
    this.#change(() => this.#ask("steps", { steps: queue.splice(0), skip_illegal: true }));
    this.#steps = queue;
  }

  undo() {
    const people = [1, 2].filter((player) => this.settings.players[player - 1] === null);
    this.settings.paused = !people.length;
    this.#change(() => this.#ask("undo", people.length ? { players: people } : {}));
  }

  // Of the places that a slider passes, only the latest is asked for.
  seek(ply) {
    const waiting = this.#wantedPly !== null;
    this.#wantedPly = Math.max(ply, 0);
    this.settings.paused = true;
    if (waiting) return;
    this.#change(() => {
      const wanted = this.#wantedPly;
      this.#wantedPly = null;
      return this.#ask("seek", { ply: wanted });
    });
  }

  move(plies) {
    this.settings.paused = true;
    this.#change(() => this.#ask("seek", { ply: Math.max(this.view.ply + plies, 0) }));
  }

  async step() {
    if (this.view.ply < this.view.length) return this.move(1);
    await this.set({ paused: true });
    if (this.agentToMove && !this.thinking) await this.#advance(1);
  }

  takeOver() {
    const mover = (this.view.to_move ?? 1) - 1;
    const players = this.settings.players.map((choice, side) => (side === mover ? null : choice));
    this.set({ players, paused: this.view.ply < this.view.length });
  }

  set(settings) {
    Object.assign(this.settings, settings);
    return this.#change(() => this.#ask("stop"));
  }

  setSpeed(speed) {
    this.settings.speed = speed;
    this.#show(this.view);
  }

  async askHint() {
    await this.#changes;
    if (this.hinting === this.#epoch || !this.view.legal.length) return;
    const epoch = (this.hinting = this.#epoch);
    this.onChange();
    try {
      const hint = await this.#ask("hint", this.settings.adviser);
      if (epoch === this.#epoch && hint?.position === this.view.position) this.hint = hint;
    } catch (fault) {
      if (epoch === this.#epoch) showFault(fault.message);
    }
    if (this.hinting === epoch) this.hinting = false;
    this.onChange();
  }

  #ask(action, body) {
    return post(`games/${this.view.id}/${action}`, body);
  }

  #handOver() {
    Object.assign(this.settings, { players: this.entry.players.map(() => null), paused: true });
  }

  // Resolves to whether the server agreed.
  #change(ask, then = () => {}) {
    this.#epoch++;
    this.#pending++;
    this.#steps = []; // A key pressed from now on comes after this change.
    return (this.#changes = this.#changes.then(async () => {
      try {
        const view = await this.#askOrRestore(ask);
        if (this.view && view.id !== this.view.id) {
          request("DELETE", `games/${this.view.id}`).catch(() => {});
        }
        then();
        this.note = "";
        this.hint = null;
        this.#show(view);
        return true;
      } catch (fault) {
        showFault(fault.message);
        return false;
      } finally {
        if (--this.#pending === 0 && this.view) this.#goOn();
      }
    }));
  }

  async #askOrRestore(ask) {
    try {
      return await ask();
    } catch (fault) {
      const kept = fault.status === 404 && (await restore(this.#key));
      if (!kept) throw fault;
      showFault("The server had lost this game, so it was loaded from this browser's copy.");
      return kept.view;
    }
  }

  #show(view) {
    if (view.position !== this.hint?.position) this.hint = null;
    this.view = view;
    const key = this.#key;
    keepPlace(key, view.id, this.settings);
    // Once play rests, and now and then: a long record is not worth fetching at every move.
    const keep = () => {
      this.#keptAt = performance.now();
      keepRecord(key, view, this.settings).catch(() => {});
    };
    clearTimeout(this.#keeping);
    if (performance.now() - this.#keptAt > LONGEST_UNKEPT_MS) keep();
    else this.#keeping = setTimeout(keep, KEEP_MS);
    this.onChange();
  }

  get #key() {
    return `${this.entry.name}${this.replaying ? " replay" : ""}`;
  }

  get #advancing() {
    return !this.#closed && !this.#pending && !this.settings.paused && this.canAdvance;
  }

  async #goOn() {
    if (this.#running) return;
    this.#running = true;
    let began = performance.now();
    while (this.#advancing) {
      const speed = SPEEDS[this.settings.speed], epoch = this.#epoch, from = this.view.ply;
      const replies = this.hasPerson && from === this.view.length;
      if (this.settings.always && !replies && speed <= HINTED_SPEED) await this.askHint();
      const count = replies ? 1 : Math.min(Math.ceil((speed * FRAME_MS) / 1000), MOST_MOVES);
      const due = began + (replies ? REPLY_MS : (1000 * count) / speed);
      await sleep(due - performance.now());
      began = performance.now();
      if (epoch === this.#epoch && this.#advancing) await this.#advance(count);
    }
    this.#running = false;
    if (this.settings.always && !this.#closed && !this.#pending && !this.hint) this.askHint();
  }

  async #advance(count) {
    const { ply, length } = this.view, epoch = this.#epoch, players = this.settings.players;
    if (ply < length) {
      await this.#change(() => this.#ask("seek", { ply: ply + Math.min(count, MOST_REPLAYED) }));
      return;
    }
    this.thinking = true;
    this.onChange();
    try {
      const view = await this.#askOrRestore(() => this.#ask("agent-moves", { players, count, ply }));
      this.thinking = false;
      if (epoch !== this.#epoch) {
        this.#change(() => get(`games/${this.view.id}`));
        return;
      }
      if (view.resigned) {
        this.note = `${players[view.to_move - 1].name} resigns.`;
        this.settings.paused = true;
      }
      this.#epoch++;
      this.#show(view);
      if (!this.#running) this.#goOn();
    } catch (fault) {
      this.thinking = false;
      this.settings.paused ||= epoch === this.#epoch;
      showFault(fault.message);
      this.onChange();
    }
  }
}
