// What chance has just done in a user's game: dice with their pips, or any other outcome as its text.

import { fill, html, svg } from "../dom.js";

// Places on a square of three by three, for each face.
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };
const EARLIER_ROLLS = 6; // An agent answers at once, and its roll would hide the one before.

function die(face) {
  const pips = PIPS[face].map((place) => svg("circle", { cx: 3 + 3 * (place % 3), cy: 3 + 3 * Math.floor(place / 3), r: 1.1 }));
  const side = svg("rect", { x: 0.3, y: 0.3, width: 11.4, height: 11.4, rx: 2 });
  return svg("svg", { class: "die", viewBox: "0 0 12 12", role: "img", "aria-label": `A die that shows ${face}` }, side, pips);
}

function drawn(outcome, hasDice) {
  const faces = outcome.match(/\d+/g);
  return hasDice && faces?.every((face) => PIPS[face]) ? faces.map(die) : html("span", { class: "outcome" }, outcome);
}

export class Luck {
  element = html("div", { class: "luck row", role: "group", "aria-label": "Chance" });
  #node;

  show({ node, ply, outcomes, tree, has_dice: hasDice }) {
    if (node === this.#node) return; // So that the dice do not tumble again.
    this.#node = node;
    const group = (kind, list) => html("span", { class: kind }, list.flatMap((outcome) => drawn(outcome, hasDice)));
    const earlier = hasDice ? tree.filter((move) => move.ply < ply && move.outcomes.length).slice(-EARLIER_ROLLS).reverse() : [];
    fill(
      this.element,
      outcomes.length && [html("span", {}, hasDice ? "Rolled" : "Chance gave"), group("latest", outcomes)],
      earlier.length && html("span", { class: "earlier quiet" }, "Before", earlier.map((move) => group("roll", move.outcomes))),
    );
  }
}
