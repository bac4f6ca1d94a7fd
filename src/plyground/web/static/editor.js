// Setting up a position, by painting cells or by pasting text. The server reads the text.

import { byId, fill, html } from "./dom.js";

const setting = (grid) => (value) => (draft, row, column) => (draft[grid][row][column] = value);
const piece = setting("rows"), height = setting("heights");
const spelled = (rows, marks, between) => rows.map((row) => row.map((cell) => marks[cell]).join("")).join(between);
const TILES = Array.from({ length: 16 }, (_, rank) => 2 << rank);

function workers({ rows }, player) {
  const names = rows.flatMap((row, r) => row.flatMap((cell, c) => (cell === player ? ["ABCDE"[c] + (5 - r)] : [])));
  return names.length ? `mortal:${names.join(",")}` : "mortal";
}

// `side` reads who is to move from a position's text, in the games where that is a choice.
const KINDS = {
  2048: {
    brushes: [...TILES.map((tile) => [`${tile}`, piece(tile)]), ["Empty", piece(0)]],
    text: ({ rows }) => rows.map((row) => row.join(" ")).join("/"),
  },
  tictactoe: {
    brushes: [["X", piece(1)], ["O", piece(2)], ["Empty", piece(0)]],
    text: ({ rows }) => spelled(rows, ".xo", "/"),
  },
  othello: {
    brushes: [["Black", piece(1)], ["White", piece(2)], ["Empty", piece(0)]],
    text: ({ rows, side }) => `${spelled(rows, "-XO", "")} ${"XO"[side - 1]}`,
    side: (position) => (position.endsWith("X") ? 1 : 2),
  },
  santorini: {
    brushes: [
      ["Worker X", piece(1)], ["Worker O", piece(2)], ["No worker", piece(0)],
      ...["Ground", "Level 1", "Level 2", "Level 3", "Dome"].map((name, level) => [name, height(level)]),
    ],
    text: (draft) => [spelled(draft.heights, "01234", ""), draft.side, workers(draft, 1), workers(draft, 2)].join("/"),
    side: (position) => Number(position.split("/")[1]),
  },
  plain: { brushes: [] },
};

export class Editor {
  draft = null;

  constructor(game, redraw, focusBoard) {
    Object.assign(this, { game, redraw, focusBoard, kind: KINDS[game.entry.kind] });
    const buttons = this.kind.brushes.map(([name], place) => html("button", { onclick: () => pick(place) }, name));
    const pick = (place) => {
      this.brush = this.kind.brushes[place]?.[1];
      buttons.forEach((button, each) => button.setAttribute("aria-pressed", each === place));
    };
    pick(0);
    fill(byId("palette"), buttons);
    fill(byId("side"), game.entry.players.map((name, side) => html("option", { value: side + 1 }, name)));
    byId("mover").hidden = !this.kind.side;
    byId("clear").hidden = !this.kind.text;
    byId("editor").hidden = true;
    byId("side").onchange = ({ target }) => this.#edit(() => (this.draft.side = Number(target.value)));
    byId("clear").onclick = () => this.#edit(() => [this.draft.rows, this.draft.heights ?? []].flat().forEach((row) => row.fill(0)));
    byId("cancel").onclick = () => this.#close();
    byId("apply").onclick = () => this.#apply();
  }

  open(assist) {
    const { view } = this.game, side = this.kind.side?.(view.position);
    this.assist = assist;
    this.wasPaused = this.game.settings.paused;
    this.game.set({ paused: true });
    this.draft = { ...structuredClone(view), side, legal: [], last: [], before: null, awaits_tile: false };
    byId("editor-title").textContent = assist ? "Enter the board as it stands" : "Edit the position";
    byId("apply").textContent = assist ? "Start assisting" : "Get a hint";
    byId("position").value = view.position;
    byId("side").value = side;
    byId("editor").hidden = false;
    this.redraw();
    byId("editor").querySelector("#palette button, textarea").focus();
  }

  paint(row, column) {
    this.#edit(() => this.brush(this.draft, row, column));
  }

  #edit(change) {
    change();
    byId("position").value = this.kind.text(this.draft);
    this.redraw();
  }

  async #apply() {
    const { game, assist } = this, position = byId("position").value;
    const settings = assist ? { players: [null], always: true, paused: false } : { paused: true };
    if (!(await game.start({ position, assist, like: game.view.id }, settings))) return;
    this.wasPaused = settings.paused;
    this.#close();
    game.askHint();
  }

  #close() {
    this.draft = null;
    byId("editor").hidden = true;
    if (this.wasPaused !== this.game.settings.paused) this.game.set({ paused: this.wasPaused });
    this.redraw();
    this.focusBoard();
  }
}
