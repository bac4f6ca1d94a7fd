// The card of a hint: who is asked, every move's value, what the values mean, and the expected line.

import { byId, fill, html } from "./dom.js";
import { Seat } from "./seat.js";

const MOVES_BESIDE = 4;

// A press on one of its moves shows the position after it. Once luck has come, the rest may not apply.
export function expectedLine(page, node, line) {
  const certain = page.entry.has_chance ? line.slice(0, 1) : line;
  return line.map((move, place) => {
    const onclick = page.onBoard(() => page.game.explore(node, certain, place + 1));
    return [place < certain.length ? html("button", { class: "move", onclick }, move) : move, " "];
  });
}

export class AnalysisCard {
  #drawn;

  constructor(page) {
    const { game } = (this.page = page);
    this.adviser = new Seat("Ask", false, async (adviser) => {
      const again = game.hint !== null || game.hinting;
      await game.set({ adviser });
      if (again) game.askHint();
    });
    fill(byId("adviser"), this.adviser.element);
    byId("always").onchange = (event) => game.set({ always: event.target.checked });
  }

  draw() {
    const { game: { hint, hinting, settings }, agents, board } = this.page, card = byId("analysis");
    this.adviser.show(settings.adviser, agents);
    byId("always").checked = settings.always;
    card.classList.toggle("steady", settings.always);
    if (this.#drawn === (this.#drawn = hint ?? hinting)) return;
    if (card.contains(document.activeElement)) board.focus();
    fill(card, hint ? this.#parts(hint) : hinting && html("p", { class: "quiet" }, "Thinking..."));
  }

  #parts({ agent, node, best, moves }) {
    const { page } = this, line = moves[0]?.line ?? [];
    const common = moves.length > 1 && moves.every((move) => move.reason === moves[0].reason);
    const row = ({ move, text, reason, line }) => html(
      "tr",
      {},
      html("td", {}, html("button", { onclick: page.onBoard(() => page.play(move)) }, move)),
      html("td", { class: "number" }, text),
      html("td", { class: "quiet" }, [!common && reason, line.slice(1, 1 + MOVES_BESIDE).join(" ")].filter(Boolean).join(": ")),
    );
    return [
      html("p", {}, best === "resign" ? `${agent} would resign.` : ["Best: ", html("b", {}, best)]),
      line.length > 1 && html("p", { id: "line" }, "Expected: ", expectedLine(page, node, line)),
      common && moves[0].reason && html("p", { class: "quiet" }, `Value: ${moves[0].reason}.`),
      html("div", { class: "scroll" }, html("table", { "aria-label": "Every move, best first" }, moves.map(row))),
    ];
  }
}
