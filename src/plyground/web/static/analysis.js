// A hint in words: every move's value, what the values mean, and the expected line.

import { byId, fill, html } from "./dom.js";

let shown;

export function showAnalysis(game) {
  const state = game.hint ?? (game.hinting === false ? null : "waiting");
  if (state === shown) return;
  shown = state;
  if (!game.hint) return fill(byId("analysis"), state && html("p", { class: "quiet" }, "Thinking..."));
  const { agent, best, moves } = game.hint;
  const common = moves.length > 1 && moves.every((move) => move.reason === moves[0].reason);
  const row = ({ move, text, reason, line }) => html(
    "tr",
    {},
    html("td", {}, html("button", { onclick: () => game.play(move) }, move)),
    html("td", { class: "number" }, text),
    html("td", { class: "quiet" }, [common ? "" : reason, line.slice(1, 5).join(" ")].filter(Boolean).join(": ")),
  );
  const line = moves[0]?.line ?? [];
  fill(
    byId("analysis"),
    html("p", {}, best === "resign" ? `${agent} would resign.` : ["Best: ", html("b", {}, best)]),
    line.length > 1 && html("p", { id: "line" }, `Expected: ${line.join(", ")}`),
    common && moves[0].reason && html("p", { class: "quiet" }, `Value: ${moves[0].reason}.`),
    html("div", { class: "scroll" }, html("table", { "aria-label": "Every move, best first" }, moves.map(row))),
  );
}
