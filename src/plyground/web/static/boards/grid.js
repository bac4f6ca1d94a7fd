// A board of buttons. It is one stop for Tab, and the arrow keys move within it.
//
// A mouse leaves the focus on the board as a whole, where Left and Right step through the game.

import { enable, fill, html, svg } from "../dom.js";

export const ARROWS = { arrowup: [-1, 0], arrowright: [0, 1], arrowdown: [1, 0], arrowleft: [0, -1] };
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const CELL_KEYS = [["Up or Down, then the arrows", "Go to a cell. Enter presses it, and Escape leaves the cells"]];
const ENTERING_KEYS = ["arrowup", "arrowdown", "enter"];

// Rows of names such as a1, from the letters of each side.
export const cellNames = (rows, columns) => [...rows].map((row) => [...columns].map((column) => column + row));

// A subclass has `show`, which sets `editing` and calls `drawCell`, and `choose(name)` for a cell that was pressed.
export class Grid {
  keys = CELL_KEYS;
  #drawn = [];
  #stop = 0;

  constructor(kind, nameRows, host) {
    Object.assign(this, { host, names: nameRows.flat(), shape: [nameRows.length, nameRows[0].length] });
    this.cells = this.names.map((name, cell) => html("button", {
      class: "cell",
      tabindex: -1,
      "data-cell": name,
      onclick: () => (this.#setStop(cell), this.editing ? host.paint(...this.place(cell)) : this.choose(name)),
      onfocus: () => this.#setStop(cell),
    }));
    this.#setStop(this.cellAt(this.shape.map((count) => Math.floor(count / 2))));
    const onmousedown = (event) => (event.preventDefault(), this.frame.focus({ preventScroll: true }));
    this.frame = html("div", { class: "cells", role: "group", "aria-label": "Cells", tabindex: -1, onmousedown }, this.cells);
    this.arrows = svg("svg", { class: "arrows", viewBox: `0 0 ${this.shape[1]} ${this.shape[0]}`, "aria-hidden": true });
    this.element = html("div", { class: `grid ${kind}` }, this.frame, this.arrows);
    this.element.style.setProperty("--rows", this.shape[0]);
    this.element.style.setProperty("--columns", this.shape[1]);
  }

  place(cell) {
    return [Math.floor(cell / this.shape[1]), cell % this.shape[1]];
  }

  cellAt([row, column]) {
    return row * this.shape[1] + column;
  }

  advice() {
    return "";
  }

  scoreText() {
    return "";
  }

  focus() {
    if (!this.frame.contains(document.activeElement)) this.frame.focus({ preventScroll: true });
  }

  press(key, { target }) {
    if (target === this.frame && ENTERING_KEYS.includes(key)) this.cells[this.#stop].focus();
    else if (target.parentNode !== this.frame) return false;
    else if (ARROWS[key]) {
      const place = this.place(this.#stop).map((at, axis) => clamp(at + ARROWS[key][axis], 0, this.shape[axis] - 1));
      this.cells[this.cellAt(place)].focus();
    } else if (key === "escape" && !this.editing) this.frame.focus({ preventScroll: true });
    else return false;
    return true;
  }

  // `words` say what `content` shows, for the ear. `caption` is printed in the corner, `value` is a hint's
  // text, and `open` says that the cell can be pressed, which a dot shows unless `dotted` is false.
  drawCell(cell, { content, words, caption, open, dotted = open, value, best, last, picked }) {
    const button = this.cells[cell], text = `${best ? "\u2605" : ""}${value ?? ""}`;
    const label = [this.names[cell], ...words, open && "playable", value, best && "best", last && "last move", picked && "picked"];
    const drawn = JSON.stringify([label, caption, dotted]);
    enable(button, Boolean(open || this.editing));
    if (this.#drawn[cell] === drawn) return; // So that an animation in it is not started again.
    this.#drawn[cell] = drawn;
    button.ariaLabel = label.filter(Boolean).join(", ");
    button.classList.toggle("last", Boolean(last));
    button.classList.toggle("picked", Boolean(picked));
    fill(
      button,
      content,
      caption && html("span", { class: "name" }, caption),
      text ? html("span", { class: best ? "value best" : "value" }, text) : dotted && html("span", { class: "dot" }),
    );
  }

  // Through some cells in turn. The first arrow is solid, and the later ones dotted.
  drawArrows(cells) {
    this.drawLegs(cells.slice(1).map((to, leg) => ({ from: cells[leg], to, later: leg > 0 })));
  }

  drawLegs(legs) {
    fill(this.arrows, legs.map(({ from, to, later }) => {
      const [fromRow, fromColumn] = this.place(from), [row, column] = this.place(to);
      const length = Math.hypot(row - fromRow, column - fromColumn) - 0.22;
      const angle = (Math.atan2(row - fromRow, column - fromColumn) * 180) / Math.PI;
      return svg(
        "g",
        { transform: `translate(${fromColumn + 0.5} ${fromRow + 0.5}) rotate(${angle}) translate(0 ${later ? 0.12 : 0})` },
        svg("line", { class: later ? "later" : null, x1: 0.26, x2: length - 0.12 }),
        svg("path", { d: `M${length} 0l-.2 -.12v.24z` }),
      );
    }));
  }

  #setStop(cell) {
    this.cells[this.#stop].tabIndex = -1;
    this.cells[(this.#stop = cell)].tabIndex = 0;
  }
}
