// A user's game: its own drawing as text, and a button for each move.

import { enable, fill, html } from "../dom.js";

export class PlainBoard {
  constructor(entry, play) {
    this.play = play;
    this.diagram = html("pre", {});
    this.moves = html("div", { class: "row", role: "group", "aria-label": "Legal moves", tabindex: -1 });
    this.element = html("div", { class: "plain" }, this.diagram, this.moves);
  }

  advice() {
    return "";
  }

  press() {
    return false;
  }

  focus() {
    this.moves.focus({ preventScroll: true });
  }

  show(view, { hint, active }) {
    if (this.moves.contains(document.activeElement)) this.focus(); // Its button is about to go.
    const values = new Map(hint?.moves.map(({ move, text }) => [move, text]));
    this.diagram.textContent = view.diagram;
    fill(this.moves, view.legal.map((move) => {
      const value = values.get(move), text = `${hint?.best === move ? "\u2605 " : ""}${move}${value ? ` (${value})` : ""}`;
      const button = html("button", { onclick: () => this.play(move) }, text);
      enable(button, active);
      return button;
    }));
  }
}
