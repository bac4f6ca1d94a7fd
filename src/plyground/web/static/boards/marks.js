// Tic-tac-toe and Othello, in which a move is a cell.

import { html } from "../dom.js";
import { Grid } from "./grid.js";

class Marks extends Grid {
  constructor(entry, play, paint, side, marks) {
    super(entry.kind, "12345678".slice(0, side), "abcdefgh".slice(0, side), paint);
    Object.assign(this, { play, marks, players: entry.players, legal: [], owners: null });
  }

  advice() {
    return "";
  }

  choose(name) {
    if (this.legal.includes(name)) this.play(name);
  }

  show(view, { hint, active, editing }) {
    const owners = view.rows.flat(), before = this.owners ?? owners;
    Object.assign(this, { editing, owners, legal: active ? view.legal : [] });
    this.names.forEach((name, cell) => {
      const owner = owners[cell], changed = owner === before[cell] ? "" : "changed";
      this.drawCell(cell, {
        content: owner && html("span", { class: `piece player-${owner} ${changed}` }, this.marks[owner - 1]),
        words: [owner ? this.players[owner - 1] : "empty"],
        open: this.legal.includes(name),
        value: hint?.moves.find(({ move }) => move === name),
        best: hint?.best === name,
        last: view.last[0] === name,
      });
    });
  }
}

export class TicTacToeBoard extends Marks {
  constructor(entry, play, paint) {
    super(entry, play, paint, 3, "XO");
  }
}

export class OthelloBoard extends Marks {
  constructor(entry, play, paint) {
    super(entry, play, paint, 8, "");
    const onclick = () => (play("pass"), this.focus());
    this.pass = html("button", { class: "pass main", onclick }, "No move: pass");
    this.element.append(this.pass);
  }

  advice(view) {
    return view.last[0] === "pass" ? "The other side passed." : "";
  }

  show(view, options) {
    super.show(view, options);
    this.pass.hidden = !this.legal.includes("pass") || view.ply < view.length;
    if (!this.pass.hidden && this.cells.includes(document.activeElement)) this.pass.focus();
  }
}
