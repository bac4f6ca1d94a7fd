// Setting up a position, by painting cells or by pasting text. The board and the text always tell the same position.
//
// A board's module exports `editing`, which says what its game takes:
//   pasting        what the text may be, in words
//   brushes        each with a `name` and `paint(draft, row, column)`; with them come `clear(draft)` and `text(draft)`
//   side(view)     who is to move, if that is a choice
//   remark(draft)  anything about the draft that its board does not show

import { post } from "./api.js";
import { fill, html } from "./dom.js";

const TYPING_PAUSE_MS = 300;
const UNREAD = "The board cannot show this text. Mend it, or delete it to go on with the board as it is drawn.";

export class Editor {
  draft = null;
  #view = null; // Of the game that it was opened on.
  #assist = false;
  #brush = null;
  #drawnText = ""; // The text that `draft` shows.
  #unreadText = null;
  #typing = 0;
  #edits = Promise.resolve();

  constructor(entry, { editing }, host) {
    Object.assign(this, { entry, editing, host });
    const brushes = editing.brushes ?? [], paints = brushes.length > 0;
    this.palette = brushes.map((brush, place) => html("button", { onclick: () => this.#pickBrush(place) }, brush.name));
    const sides = entry.players.map((name, side) => html("option", { value: side + 1 }, name));
    this.side = html("select", { onchange: () => this.#chooseSide(Number(this.side.value)) }, sides);
    this.score = html("input", { inputmode: "numeric", size: 9 });
    this.scoring = html("label", {}, "Score so far", this.score);
    this.text = html("textarea", { rows: 3, spellcheck: "false", autocapitalize: "off", oninput: (event) => this.#typed(event) });
    this.variant = html("div", {}); // For a board's own card of what the rules are.
    this.title = html("h2", {});
    this.remark = html("p", { class: "quiet" });
    this.problem = html("p", { class: "problem", role: "alert", hidden: "" });
    this.done = html("button", { class: "main", onclick: () => this.#inTurn(() => this.#finish()) });
    this.element = html(
      "section",
      { id: "editor", class: "card", "aria-label": "Editor" },
      this.title,
      paints && html("div", { id: "palette", class: "row", role: "group", "aria-label": "What a cell becomes" }, this.palette),
      editing.side && html("label", {}, "To move", this.side),
      this.variant,
      this.scoring,
      this.remark,
      html("label", { class: "block" }, `${paints ? "Or paste" : "Type or paste"} ${editing.pasting}`, this.text),
      this.problem,
      html(
        "div",
        { class: "row" },
        this.done,
        paints && html("button", { onclick: () => this.#clear() }, "Clear"),
        html("button", { title: "Escape", onclick: () => this.close() }, "Cancel"),
      ),
    );
    this.#pickBrush(0);
  }

  get status() {
    return this.#brush ? "Pick what a cell becomes, then press the cell." : "The board follows the text that you type.";
  }

  open(view, { assist }) {
    this.#view = view;
    this.#assist = assist;
    this.title.textContent = assist ? "Enter the board as it stands" : "Edit the position";
    this.done.textContent = !assist ? "Get a hint" : view.assist ? "Go on assisting" : "Start assisting";
    this.scoring.hidden = !assist;
    this.score.value = view.assist ? view.score : 0;
    this.text.value = view.position;
    this.#adopt(view, view.position);
    (this.palette.find((button) => button.ariaPressed === "true") ?? this.text).focus({ preventScroll: true });
  }

  close() {
    if (!this.draft) return;
    clearTimeout(this.#typing);
    this.draft = null;
    this.host.closed();
    this.host.redraw();
  }

  paint(row, column) {
    if (!this.#brush) return this.#complain("This game's board cannot be painted. Change the text instead.");
    const { paint } = this.#brush;
    // A paste that is still being read may leave the board smaller.
    this.edit((draft) => draft.rows[row]?.[column] === undefined || paint(draft, row, column));
  }

  #pickBrush(place) {
    this.#brush = this.editing.brushes?.[place];
    this.palette.forEach((button, each) => button.setAttribute("aria-pressed", each === place));
  }

  #chooseSide(side) {
    this.edit((draft) => (draft.side = side));
  }

  #clear() {
    this.text.value = "";
    this.edit(this.editing.clear);
  }

  #typed({ inputType }) {
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.#inTurn(() => {}), inputType === "insertFromPaste" ? 0 : TYPING_PAUSE_MS);
  }

  // Whatever follows a paste waits until that has been read, so it never acts on the board from before.
  #inTurn(action) {
    clearTimeout(this.#typing);
    const run = async () => {
      await this.#readText();
      if (this.draft) await action();
    };
    this.#edits = this.#edits.then(run).catch((fault) => this.#complain(fault.message));
  }

  get #textIsDrawn() {
    return this.text.value === this.#drawnText || !this.text.value.trim();
  }

  async #readText() {
    while (this.draft && !this.#textIsDrawn && this.text.value !== this.#unreadText) {
      const position = this.text.value, opened = this.#view;
      const read = await post("positions", { game: this.entry.name, like: opened.id, position }).catch((fault) => fault);
      if (!this.draft || opened !== this.#view || position !== this.text.value) continue;
      if (read instanceof Error) {
        this.#unreadText = read.status === 400 ? position : null; // Any other failure may pass.
        return this.#complain(read.message);
      }
      if (read.score && this.#assist) this.score.value = read.score;
      this.#adopt(read, position);
    }
    if (this.#unreadText !== null && this.#textIsDrawn) this.#complain(null);
  }

  #adopt(position, text) {
    const { rows, heights, grid } = structuredClone(position);
    const still = { legal: [], last: [], outcomes: [], before: null, awaits_tile: false, must_pass: false, passed: false };
    const side = this.editing.side?.(position);
    this.draft = { ...position, ...still, rows, heights, grid: grid && { ...grid, moves: [], changed: [] }, side };
    this.#drawnText = text;
    this.#show();
  }

  edit(change) {
    this.#inTurn(() => {
      if (!this.#textIsDrawn) {
        this.side.value = this.draft.side;
        return this.problem.textContent.endsWith(UNREAD) || this.#complain(`${this.problem.textContent} ${UNREAD}`);
      }
      change(this.draft);
      this.text.value = this.#drawnText = this.editing.text(this.draft);
      this.#show();
    });
  }

  #show() {
    this.side.value = this.draft.side;
    this.remark.textContent = this.editing.remark?.(this.draft) ?? "";
    this.#complain(null);
    this.host.redraw();
  }

  #complain(message) {
    if (!message) this.#unreadText = null;
    fill(this.problem, message);
    this.problem.hidden = !message;
    if (message) this.problem.scrollIntoView({ block: "nearest" });
  }

  // With nothing edited, no other game is opened.
  async #finish() {
    if (!this.#textIsDrawn) return;
    const view = this.#view, assist = this.#assist, position = this.#drawnText, typedScore = this.score.value.trim();
    if (assist && !/^(\d{0,15}|\d{1,3}([ ,.'_\u00a0\u202f]\d{3}){1,4})$/.test(typedScore)) {
      return this.#complain("The score is a whole number of points, such as 1024.");
    }
    const score = Number(typedScore.replace(/\D/g, ""));
    if (position.trim() === view.position.trim() && assist === view.assist && (!assist || score === view.score)) {
      this.close();
      if (view.legal.length) this.host.hint();
    } else {
      await this.host.start(assist ? { position, assist, score } : { position, assist });
      this.draft = null; // A second press of the button opens nothing more.
    }
  }
}
