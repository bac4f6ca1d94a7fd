// Who plays a game and gives its hints, and how fast. The server keeps these with the game.
//
// A choice is an agent as the API takes it. Among `players`, null is a person.

import { put, sendOnLeaving } from "./api.js";

export const SPEEDS = [1, 2, 4, 8, 20, 60, 200, 1000, Infinity]; // Moves a second.
const USUAL_AGENT = "best", USUAL_LEVEL = 4;

// A script may have kept anything with a game, and a model may be gone or be for another size.
// `missing` names the agents that had to be left out.
export function settingsOf(entry, view, agents) {
  const kept = view.settings, solo = entry.players.length === 1;
  const find = (choice) => agents.find(({ name }) => name === choice?.name);
  const usual = find({ name: USUAL_AGENT }) ?? agents[0];
  const opponent = { name: usual.name, ...(usual.options.includes("level") && { level: USUAL_LEVEL }) };
  const isRecord = view.origin === "loaded" || view.origin === "replay";
  const wanted = Array.isArray(kept.players) ? kept.players : [null, isRecord ? null : opponent];
  const players = entry.players.map((_, side) => (find(wanted[side]) && !view.assist ? wanted[side] : null));
  const missing = [...wanted, kept.adviser].filter((choice) => choice?.name && !find(choice));
  const settings = {
    players,
    adviser: find(kept.adviser) ? kept.adviser : { name: usual.name },
    always: Boolean(kept.always),
    paused: Boolean(kept.paused) || view.ply < view.length,
    speed: SPEEDS[kept.speed] ? kept.speed : solo ? 3 : 1,
    relieved: find(kept.relieved?.choice) ? kept.relieved : null, // The `side` and `choice` taken over from.
  };
  return { settings, missing: [...new Set(missing.map(({ name }) => name))] };
}

// One request at a time, so that the last settings are those that stay.
export class SettingsWriter {
  #writing = false;

  constructor(id, settings) {
    Object.assign(this, { path: `games/${id}/settings`, settings, written: JSON.stringify(settings) });
  }

  async write() {
    const text = JSON.stringify(this.settings);
    if (this.#writing || text === this.written) return;
    this.#writing = true;
    const kept = await put(this.path, this.settings).then(() => true, () => false);
    this.#writing = false;
    if (!kept) return; // The next move fails too, and says why.
    this.written = text;
    this.write();
  }

  writeOnLeaving() {
    if (JSON.stringify(this.settings) !== this.written) sendOnLeaving("PUT", this.path, this.settings);
  }
}
