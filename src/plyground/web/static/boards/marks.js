// A board on which a move is a cell, and each cell holds at most one piece.

import { html } from "../dom.js";
import { Grid } from "./grid.js";

export class Marks extends Grid {
  #owners = null;

  // `marks` has a letter for each player's pieces, or is empty.
  constructor(entry, host, nameRows, marks) {
    super(entry.kind, nameRows, host);
    Object.assign(this, { marks, players: entry.players });
  }

  // An illegal move is sent too, so that the rules say what is wrong with it.
  choose(name) {
    this.host.play(name);
  }

  isCaptioned() {
    return true;
  }

  show(view, { hint, active, editing }) {
    const owners = view.rows.flat(), before = this.#owners ?? owners;
    this.editing = editing;
    this.#owners = owners;
    this.names.forEach((name, cell) => {
      const owner = owners[cell], changed = owner === before[cell] ? "" : "changed";
      this.drawCell(cell, {
        content: owner && html("span", { class: `piece player-${owner} ${changed}` }, this.marks[owner - 1]),
        words: [owner ? this.players[owner - 1] : "empty"],
        caption: this.isCaptioned(cell) && name,
        open: active && view.legal.includes(name),
        value: hint?.moves.find(({ move }) => move === name)?.text,
        best: hint?.best === name,
        last: view.last[0] === name,
      });
    });
  }
}
