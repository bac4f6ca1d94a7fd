// A user's game: its grid or its own drawing, its luck, and a button for each move that the grid does not take.

import { enable, fill, html, number } from "../dom.js";
import { CELL_KEYS } from "./grid.js";
import { Luck } from "./luck.js";
import { useStylesheet } from "./stylesheet.js";
import { UserGrid } from "./user_grid.js";

await useStylesheet("plain.css");

const DIRECTIONS = ["up", "right", "down", "left"];

export class Board {
  movesByArrows = false;
  #grid = null;
  #buttons = new Map();

  constructor(entry, host) {
    Object.assign(this, { entry, host });
    this.luck = entry.has_chance ? new Luck() : null;
    this.diagram = html("pre", { tabindex: 0, role: "group", "aria-label": "The position" });
    this.legend = html("p", { class: "legend user quiet" });
    this.drawing = html("div", {}, this.diagram);
    this.asText = html("details", { hidden: "" }, html("summary", { class: "quiet" }, "The position as text"));
    this.moves = html("div", { class: "row legal", role: "group", "aria-label": "Legal moves", tabindex: -1 });
    this.element = html("div", { class: "plain" }, this.drawing, this.luck?.element, this.moves, this.asText);
  }

  get keys() {
    return this.movesByArrows ? [["Arrows", "Move up, right, down or left"]] : this.#grid ? CELL_KEYS : [];
  }

  advice(view) {
    if (this.movesByArrows) return view.length ? "" : "Use the arrow keys, or the buttons.";
    return this.#grid?.advice(view) ?? "";
  }

  scoreText({ score }) {
    return typeof score === "number" ? `Score ${number(score)}` : "";
  }

  focus() {
    if (this.#grid && this.view.grid.presses) this.#grid.focus();
    else this.moves.focus({ preventScroll: true });
  }

  press(key, event) {
    const direction = key.startsWith("arrow") && key.slice("arrow".length);
    if (!(this.movesByArrows && direction && !this.editing)) return this.#grid?.press(key, event) ?? false;
    this.host.play(this.view.legal.find((move) => move.toLowerCase() === direction) ?? direction);
    return true;
  }

  show(view, options) {
    Object.assign(this, { view, editing: options.editing });
    this.movesByArrows ||= view.legal.length > 0 && view.legal.every((move) => DIRECTIONS.includes(move.toLowerCase()));
    if (this.diagram.textContent !== view.diagram) this.diagram.textContent = view.diagram;
    this.#showGrid(view, options);
    this.#showButtons(view, options);
    if (this.luck) this.luck.element.hidden = Boolean(options.editing);
    if (!options.editing) this.luck?.show(view);
  }

  // A board may change its shape in the course of a game.
  #showGrid(view, options) {
    if (view.grid ? !this.#grid?.fits(view.grid) : this.#grid) {
      const focused = this.drawing.contains(document.activeElement);
      this.#grid = view.grid && new UserGrid(this.entry, this.host, view.grid);
      fill(this.drawing, this.#grid ? [this.#grid.element, this.legend] : this.diagram);
      if (this.#grid) this.asText.append(this.diagram);
      this.asText.hidden = !this.#grid;
      if (focused) this.focus();
    }
    this.#grid?.show(view, options);
    if (this.legend.firstChild || this.entry.players.length < 2 || !view.grid?.owners.flat().some(Boolean)) return;
    fill(this.legend, this.entry.players.flatMap((name, side) => [html("span", { class: `swatch player-${side + 1}` }), name]));
  }

  // A button outlives a move for as long as it is legal, so that Enter can roll again and again.
  #showButtons({ legal, grid }, { hint, active }) {
    const onGrid = new Set(grid?.moves.map(({ move }) => move)), moves = legal.filter((move) => !onGrid.has(move));
    if (JSON.stringify(moves) !== JSON.stringify([...this.#buttons.keys()])) {
      const focused = this.moves.contains(document.activeElement) && document.activeElement;
      const button = (move) => this.#buttons.get(move) ?? html("button", { onclick: () => this.host.play(move) });
      this.#buttons = new Map(moves.map((move) => [move, button(move)]));
      fill(this.moves, [...this.#buttons.values()]);
      if (focused) focused.isConnected ? focused.focus({ preventScroll: true }) : this.focus();
    }
    const values = new Map(hint?.moves.map(({ move, text }) => [move, text]));
    for (const [move, button] of this.#buttons) {
      const value = values.get(move), best = hint?.best === move, text = `${best ? "\u2605 " : ""}${move}${value ? ` (${value})` : ""}`;
      if (button.textContent !== text) button.textContent = text;
      button.classList.toggle("best", best);
      enable(button, Boolean(active));
    }
  }
}

export const editing = { pasting: "a position written like this one, or the moves that reach it" };
