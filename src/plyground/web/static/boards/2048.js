// The board and editor of 2048: its keys, swipes and buttons, and when it is painted.

import { enable, html, number } from "../dom.js";
import { brush, emptied } from "./brushes.js";
import { ARROWS, clamp } from "./grid.js";
import { useStylesheet } from "./stylesheet.js";
import { READABLE_CELL_PIXELS, motionsOf, paint } from "./tile_painting.js";
import { ZoomedView } from "./zoom.js";

await useStylesheet("2048.css");

const DIRECTIONS = { up: "\u2191", right: "\u2192", down: "\u2193", left: "\u2190" };
const LETTERS = { w: "up", d: "right", s: "down", a: "left" };
const NEW_TILES = ["2", "4"], PAINTED_TILES = Array.from({ length: 17 }, (_, rank) => 2 << rank);
const ANIMATION_MS = 220, LEAST_ANIMATION_MS = 45;
const LONGEST_SPOKEN_SIDE = 12;
const directionOf = (across, down) => (Math.abs(across) > Math.abs(down) ? (across > 0 ? "right" : "left") : down > 0 ? "down" : "up");

export class Board {
  queuesMoves = true;
  movesByArrows = true;
  keys = [
    ["Arrows, or W A S D", "Slide the tiles"],
    ["Arrows, then 2 or 4", "Enter a new tile, in Assist"],
    ["Shift and an arrow", "Pan a zoomed board"],
  ];
  #cursor = [0, 0];
  #tile = NEW_TILES[0];
  #moved = { at: 0, lasts: 0, motions: null };
  #frame = 0;

  constructor(entry, host) {
    this.host = host;
    this.zoom = new ZoomedView(READABLE_CELL_PIXELS, {
      onChange: () => this.#repaint(),
      onTap: (row, column) => this.#pick(row, column),
      onSwipe: (across, down) => this.#slide(directionOf(across, down)),
    });
    this.buttons = Object.entries(DIRECTIONS).map(([move, arrow]) => html(
      "button",
      { class: move, tabindex: -1, onclick: () => this.#slide(move) },
      html("span", { class: "arrow" }, arrow),
      html("span", {}),
    ));
    this.tiles = NEW_TILES.map((tile) => html("button", { onclick: () => this.#pickTile(tile) }, tile));
    this.assisting = html("div", { class: "row new-tile", role: "group", "aria-label": "New tile" }, "New tile", this.tiles);
    this.#pickTile(this.#tile);
    const extras = html("div", { class: "extras row" }, this.assisting, this.zoom.control);
    this.element = html("div", { class: "tiles" }, this.zoom.port, this.buttons, extras);
  }

  close() {
    this.zoom.close();
    cancelAnimationFrame(this.#frame);
  }

  advice(view) {
    if (view.awaits_tile) return "Choose 2 or 4, and press its cell.";
    return view.assist ? "Enter the move that you made." : view.length ? "" : "Use the arrow keys, or swipe.";
  }

  scoreText({ score }) {
    return `Score ${number(score)}`;
  }

  focus() {
    this.zoom.port.focus({ preventScroll: true, focusVisible: false });
  }

  press(key, event) {
    const onBoard = event.target === this.zoom.port;
    if (ARROWS[key] && event.shiftKey && this.zoom.zoomed) this.zoom.pan(ARROWS[key]);
    else if (ARROWS[key] && this.#picking) this.#moveCursor(ARROWS[key]);
    else if (ARROWS[key] || LETTERS[key]) this.#slide(LETTERS[key] ?? key.slice("arrow".length));
    else if (NEW_TILES.includes(key) && this.view.assist && !this.editing) this.#pick(...this.#cursor, key);
    else if (["enter", " "].includes(key) && onBoard && this.#picking) this.#pick(...this.#cursor);
    else return false;
    return true;
  }

  show(view, { hint, editing }) {
    const previous = this.view;
    Object.assign(this, { view, hint, editing, shape: [view.rows.length, view.rows[0].length] });
    if (view.position !== previous?.position || editing) this.#startMotion(previous);
    this.#cursor = this.shape.map((count, axis) => Math.min(this.#cursor[axis], count - 1));
    Object.keys(DIRECTIONS).forEach((move, place) => {
      const button = this.buttons[place], best = hint?.best === move;
      const value = hint?.moves.find((each) => each.move === move)?.text ?? "";
      button.lastChild.textContent = ` ${best ? "\u2605 " : ""}${value}`.trimEnd();
      button.ariaLabel = [move, value, best && "best"].filter(Boolean).join(" ");
      button.classList.toggle("best", best);
      enable(button, view.legal.includes(move));
    });
    this.element.classList.toggle("editing", Boolean(editing));
    this.assisting.hidden = !view.assist || Boolean(editing);
    this.zoom.port.style.aspectRatio = clamp(this.shape[1] / this.shape[0], 1, 4);
    this.#describe();
    this.#repaint();
  }

  get #picking() {
    return this.editing || this.view.awaits_tile;
  }

  #describe() {
    const { rows } = this.view, [row, column] = this.#cursor, spoken = Math.max(...this.shape) <= LONGEST_SPOKEN_SIDE;
    this.zoom.port.ariaLabel = `Board: ${spoken ? rows.map((tiles) => tiles.join(" ")).join(" / ") : this.shape.join(" by ")}`;
    this.zoom.port.ariaDescription = this.#picking ? `At row ${row + 1}, column ${column + 1}` : null;
  }

  #slide(move) {
    if (this.editing) this.host.refuse("Tiles do not slide in the editor. Press a cell to paint it.");
    else if (this.view.awaits_tile) this.host.refuse("Enter the new tile first: press the cell where it came.");
    else this.host.play(move);
  }

  #moveCursor(step) {
    this.#cursor = this.#cursor.map((at, axis) => clamp(at + step[axis], 0, this.shape[axis] - 1));
    this.focus();
    this.zoom.reveal(this.#cursor);
    this.#describe();
    this.#repaint();
  }

  #pick(row, column, tile = this.#tile) {
    const { view, host } = this, held = view.rows[row]?.[column];
    if (held === undefined) return;
    this.#cursor = [row, column];
    this.#repaint();
    if (this.editing) host.paint(row, column);
    else if (!view.awaits_tile) host.refuse(view.over ? "The game is over." : "Slide the tiles: swipe, or press an arrow.");
    else if (held) host.refuse("That cell is taken. Press the empty one where the new tile came.");
    else {
      host.play(`${tile}@${row + 1},${column + 1}`);
      this.#pickTile(NEW_TILES[0]); // Nine new tiles in ten are a 2.
    }
  }

  #pickTile(tile) {
    this.#tile = tile;
    this.tiles.forEach((button) => button.setAttribute("aria-pressed", button.textContent === tile));
  }

  // Only the latest move is shown sliding, and for no longer than moves are apart.
  #startMotion(previous) {
    const { view } = this, now = performance.now(), lasts = Math.min(ANIMATION_MS, now - this.#moved.at);
    const forward = !this.editing && view.id === previous?.id && view.ply > previous.ply;
    const wanted = forward && lasts >= LEAST_ANIMATION_MS && !matchMedia("(prefers-reduced-motion)").matches;
    this.#moved = { at: now, lasts, motions: wanted ? motionsOf(view.before, view.last[0]) : null };
  }

  #repaint() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      const layout = this.view && this.zoom.layOut(...this.shape);
      if (!layout) return;
      const { at, lasts, motions } = this.#moved, progress = motions ? (performance.now() - at) / lasts : 1;
      const marks = { cursor: this.#picking && this.#cursor, path: this.hint?.moves[0]?.cells ?? [] };
      paint(this.zoom.canvas, layout, this.view, progress < 1 ? { motions, progress } : null, marks);
      if (progress < 1) this.#repaint();
    });
  }
}

export const editing = {
  pasting: "a board, as rows of numbers",
  brushes: [...PAINTED_TILES.map((tile) => brush(`${tile}`, tile)), brush("Empty", 0)],
  clear: (draft) => (draft.rows = emptied(draft.rows)),
  text: ({ rows }) => rows.map((row) => row.join(" ")).join("/"),
};
