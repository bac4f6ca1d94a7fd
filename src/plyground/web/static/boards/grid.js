// A square board of buttons. It is one stop for Tab, and the arrow keys move within it.

import { enable, fill, html } from "../dom.js";

export const ARROWS = { arrowup: [-1, 0], arrowright: [0, 1], arrowdown: [1, 0], arrowleft: [0, -1] };
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// A subclass has `show`, which calls `drawCell`, and `choose(name)` for a cell that was pressed.
export class Grid {
  constructor(kind, rowNames, columnNames, paint) {
    this.side = rowNames.length;
    this.names = [...rowNames].flatMap((row) => [...columnNames].map((column) => column + row));
    this.cells = this.names.map((name, cell) => html("button", {
      class: "cell",
      "data-cell": name,
      onclick: () => (this.editing ? paint(...this.place(cell)) : this.choose(name)),
      onfocus: () => this.#setStop(cell),
    }));
    this.#setStop(Math.floor(this.side / 2) * (this.side + 1));
    const cells = html("div", { class: "cells", role: "group", "aria-label": "Cells" }, this.cells);
    cells.style.setProperty("--side", this.side);
    this.element = html("div", { class: `grid ${kind}` }, cells);
  }

  place(cell) {
    return [Math.floor(cell / this.side), cell % this.side];
  }

  focus() {
    this.cells[this.stop].focus({ preventScroll: true });
  }

  press(key, event) {
    if (!ARROWS[key] || !this.cells.includes(event.target)) return false;
    const [row, column] = this.place(this.stop).map((at, axis) => clamp(at + ARROWS[key][axis], 0, this.side - 1));
    this.cells[row * this.side + column].focus();
    return true;
  }

  // `value` is a move of the hint, `best` whether it is the first, and `words` are for the ear.
  drawCell(cell, { content, words, open, value, best, last, picked }) {
    const button = this.cells[cell], name = this.names[cell], [row, column] = this.place(cell);
    const text = value && `${best ? "\u2605" : ""}${value.text}`;
    const label = [name, ...words, open && "playable", value?.text, best && "best", last && "last move"];
    const drawn = JSON.stringify([label, picked]);
    enable(button, Boolean(open || this.editing));
    if (button.drawn === drawn) return; // So that an animation in it is not started again.
    button.drawn = drawn;
    button.ariaLabel = label.filter(Boolean).join(", ");
    button.classList.toggle("last", Boolean(last));
    button.classList.toggle("picked", Boolean(picked));
    fill(
      button,
      content,
      (row === 0 || column === 0 || this.side < 8) && html("span", { class: "name" }, name),
      text ? html("span", { class: best ? "value best" : "value" }, text) : open && html("span", { class: "dot" }),
    );
  }

  #setStop(cell) {
    this.stop = cell;
    this.cells.forEach((button, each) => (button.tabIndex = each === cell ? 0 : -1));
  }
}
