// Othello's board and editor.

import { html } from "../dom.js";
import { brush, emptied, spelled } from "./brushes.js";
import { cellNames } from "./grid.js";
import { Marks } from "./marks.js";
import { useStylesheet } from "./stylesheet.js";

await useStylesheet("othello.css");

export class Board extends Marks {
  constructor(entry, host) {
    super(entry, host, cellNames("12345678", "abcdefgh"), "");
    this.pass = html("button", { class: "pass main", onclick: () => (host.play("pass"), this.focus()) }, "No move: pass");
    this.element.append(this.pass);
  }

  isCaptioned(cell) {
    return this.place(cell).includes(0);
  }

  scoreText({ score }) {
    return `Black ${score[0]}, White ${score[1]}`;
  }

  show(view, options) {
    super.show(view, options);
    const hidden = !(options.active && view.must_pass), focused = document.activeElement;
    if (hidden && focused === this.pass) this.focus();
    const appears = this.pass.hidden && !hidden;
    this.pass.hidden = hidden;
    if (appears && this.frame.contains(focused)) this.pass.focus({ preventScroll: true });
  }
}

export const editing = {
  pasting: "a board with its side to move, or the moves that reach it",
  brushes: [brush("Black", 1), brush("White", 2), brush("Empty", 0)],
  side: ({ position }) => (position.endsWith("X") ? 1 : 2),
  // The four centre cells are never empty.
  clear(draft) {
    draft.rows = emptied(draft.rows);
    draft.rows[3].splice(3, 2, 2, 1);
    draft.rows[4].splice(3, 2, 1, 2);
  },
  text: ({ rows, side }) => `${spelled(rows, "-XO")} ${"XO"[side - 1]}`,
};
