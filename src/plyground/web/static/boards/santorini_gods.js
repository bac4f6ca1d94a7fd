// Each side's god: its power in words, and the choice of another.

import { html, setText } from "../dom.js";

export const MORTAL = "mortal", UNCHOSEN = "?";
const titled = (god) => god[0].toUpperCase() + god.slice(1);

// As a position writes them, with Athena's mark. An editor's draft may have `gods` of its own.
export function markedGods({ gods, position }) {
  return gods ?? position.split("/").slice(2).map((side) => side.match(/[a-z?]+(\[\^\])?/)?.[0] ?? MORTAL);
}

export const godsOf = (view) => markedGods(view).map((god) => god.replace("[^]", ""));

export class GodsPanel {
  // `choose` is given a side, from 0, and its new god.
  constructor(entry, choose) {
    this.powers = entry.powers;
    this.sides = entry.players.map((player, side) => {
      const options = Object.keys(entry.powers).map((god) => html("option", { value: god }, titled(god)));
      const select = html("select", { onchange: () => choose(side, select.value) }, options);
      const power = html("p", { class: "quiet" });
      return { select, power, element: html("div", {}, html("label", {}, `God of ${player.match(/\((.)\)/)[1]}`, select), power) };
    });
    this.element = html("div", { class: "gods", role: "group", "aria-label": "Gods" }, this.sides.map((side) => side.element));
  }

  show(view, editing) {
    const gods = godsOf(view), marked = markedGods(view);
    this.sides.forEach(({ select, power }, side) => {
      if (select.dataset.shown !== gods[side]) select.value = select.dataset.shown = gods[side];
      select.title = editing || gods[side] === UNCHOSEN ? "" : "Another god starts a new game. This one is kept";
      const hasClimbed = marked[side] !== gods[side] && view.to_move !== side + 1;
      setText(power, `${this.powers[gods[side]] ?? "Not chosen yet."}${hasClimbed ? " She has just stepped up." : ""}`);
    });
  }
}
