// The keys of a game's page. The board is asked first.

import { byId, fill, html } from "./dom.js";

const ACTIONS = {
  "[": "back", arrowleft: "back", "]": "step", arrowright: "step", home: "first", end: "last",
  n: "new", u: "undo", h: "hint", p: "pause",
};
const REPEATABLE = ["back", "step", "undo"];
const TEXT_FIELDS = "textarea, input:not([type=checkbox], [type=range])", CHOOSERS = "select, [type=range]";

export function listenToKeys(page, actions, signal) {
  const { board, editor } = page;
  let byPointer = false;
  addEventListener("pointerdown", () => (byPointer = true), { capture: true, signal });
  addEventListener("keydown", (event) => {
    if (["Shift", "Control", "Alt", "Meta"].includes(event.key)) return;
    const key = event.key?.toLowerCase(), wasByPointer = byPointer; // Autofill sends no key.
    byPointer = false;
    // AltGr types the brackets on many keyboards, and Windows reports it as Ctrl and Alt.
    const modified = event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(key));
    if (!key || key === "tab" || modified || event.defaultPrevented || byId("loading").open) return;
    if (event.target.matches(TEXT_FIELDS) && key !== "escape") return;
    if (event.target.matches(CHOOSERS) && key !== "escape") {
      // A list or slider that was clicked keeps the focus, but the keys that follow are meant for the game.
      if (!wasByPointer) return;
      event.preventDefault();
      board.focus();
    }
    if (board.press(key, event)) return event.preventDefault();
    if (editor.draft) return void (key === "escape" && editor.close());
    if (key === "escape" && event.target.matches(`${CHOOSERS}, ${TEXT_FIELDS}`)) board.focus();
    const action = ACTIONS[key];
    if (!action) return;
    event.preventDefault();
    if (event.repeat && !REPEATABLE.includes(action)) return;
    // Keys that are still in the queue may have made a move, so a button that is grey is no guide.
    if (REPEATABLE.includes(action) || action === "last") actions[action]();
    else byId(action).click();
  }, { signal });
}

export function listKeys(board) {
  const keys = [
    ...(board.keys ?? []),
    [board.movesByArrows ? "[ and ]" : "Left and Right, or [ and ]", "Back a move, and on"],
    ["Home, End", "First and last move"],
    ["P", "Play or pause"],
    ["H", "Hint"],
    ["U", "Undo"],
    ["N", "New game"],
  ];
  fill(byId("keys"), keys.map(([key, meaning]) => [html("dt", {}, key), html("dd", {}, meaning)]));
}
