// The two-dimensional `board` of a user's game. The server says which cells each move is pressed on.

import { html } from "../dom.js";
import { Grid } from "./grid.js";

const LONGEST_CAPTION = 7, MOST_CAPTIONED_CELLS = 12; // Along a side.
const ADVICE = { columns: ["Press a column."], cells: ["Press a cell."], pairs: ["Press where a move starts.", "Press where it ends."] };

export class UserGrid extends Grid {
  #picked = null;

  constructor(entry, host, { cells }) {
    super("user", cells.map((row, r) => row.map((_, c) => `row ${r + 1} column ${c + 1}`)), host);
    this.players = entry.players;
    this.frame.onpointerover = ({ target }) => this.#light(this.cells.indexOf(target));
    this.frame.onpointerleave = () => this.#light(-1);
  }

  fits({ cells }) {
    return `${this.shape}` === `${[cells.length, cells[0].length]}`;
  }

  advice({ grid }) {
    return grid.moves.length ? ADVICE[grid.presses][Number(this.#picked !== null)] : "";
  }

  press(key, event) {
    if (key !== "escape" || this.#picked === null) return super.press(key, event);
    this.#pick(null);
    return true;
  }

  choose(name) {
    const cell = this.names.indexOf(name), { presses, moves } = this.view.grid;
    const [found] = this.#movesOn(cell, this.#picked);
    if (!this.active) this.host.play(name); // The page says whose turn it is.
    else if (found && (presses !== "pairs" || this.#picked !== null)) this.#play(found.move);
    else if (cell === this.#picked) this.#pick(null);
    else if (this.#movesOn(cell, null).length) this.#pick(cell);
    else if (!moves.length) this.host.refuse("Choose a move with the buttons under the board.");
    else if (presses === "columns") this.host.refuse("No move can be made in that column.");
    else if (presses === "cells") this.host.refuse("No move can be made on that cell. Those that can be have a dot.");
    else this.host.refuse(this.#picked === null ? "No move starts there. Press a cell with a dot." : "No move goes there from the cell that you picked.");
  }

  show(view, { hint, active, editing }) {
    if (view.position !== this.view?.position || !active) this.#picked = null;
    Object.assign(this, { view, active, editing });
    const { cells, owners, presses, changed } = view.grid, marked = new Set(changed.map((place) => this.cellAt(place)));
    const pressedOn = Map.groupBy(this.#presses(this.#picked), ({ cell }) => cell);
    const ranks = new Map(hint?.moves.map(({ move }, rank) => [move, rank]));
    const captioned = presses !== "pairs" && Math.max(...this.shape) <= MOST_CAPTIONED_CELLS;
    this.element.dataset.presses = presses ?? "";
    this.names.forEach((_, cell) => {
      const [row, column] = this.place(cell), text = cells[row][column], owner = owners[row][column];
      const moves = (pressedOn.get(cell) ?? []).map(({ move }) => move);
      const shown = presses === "columns" && row > 0 ? [] : moves; // A column's dot and value stand at its top.
      this.drawCell(cell, {
        content: (text || owner) && this.#piece(text, owner),
        words: [text || (owner ? "piece" : "empty"), this.players.length > 1 && this.players[owner - 1], presses !== "pairs" && moves.length && `move ${moves[0]}`],
        caption: captioned && shown[0]?.length <= LONGEST_CAPTION && shown[0],
        open: active && moves.length > 0,
        dotted: active && shown.length > 0,
        value: hint?.moves[Math.min(...shown.map((move) => ranks.get(move) ?? Infinity))]?.text,
        best: shown.includes(hint?.best),
        last: marked.has(cell),
        picked: cell === this.#picked,
      });
    });
    const best = presses === "pairs" && view.grid.moves.find(({ move }) => move === hint?.best);
    this.drawArrows(best ? best.cells.map((place) => this.cellAt(place)) : []);
  }

  #piece(text, owner) {
    const piece = html("span", { class: owner ? `piece player-${owner}` : "piece" }, text);
    piece.style.setProperty("--letters", [...text].length || 1);
    return piece;
  }

  // Each move that can go on after `picked`, with each cell that it can go on with.
  #presses(picked) {
    const { presses, moves } = this.view.grid;
    return moves.flatMap(({ move, cells: places }) => {
      const cells = places.map((place) => this.cellAt(place));
      const next = presses !== "pairs" ? cells : picked === null ? [cells[0]] : picked === cells[0] ? [cells[1]] : [];
      return next.map((cell) => ({ move, cell }));
    });
  }

  #movesOn(cell, picked) {
    return this.#presses(picked).filter((press) => press.cell === cell);
  }

  #pick(cell) {
    this.#picked = cell;
    this.host.redraw();
  }

  #play(move) {
    this.#picked = null;
    this.host.play(move);
  }

  // A column lights up as one under the mouse.
  #light(hovered) {
    if (this.view.grid.presses !== "columns") return;
    const column = hovered < 0 ? null : this.place(hovered)[1];
    this.cells.forEach((button, cell) => button.classList.toggle("lit", this.place(cell)[1] === column));
  }
}
