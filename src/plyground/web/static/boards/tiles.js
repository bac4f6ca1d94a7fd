// The 2048 board: its keys, swipes and buttons, and when it is painted.

import { enable, html } from "../dom.js";
import { ARROWS, clamp } from "./grid.js";
import { motionsOf, paint } from "./tile_painting.js";

const DIRECTIONS = { up: "\u2191", right: "\u2192", down: "\u2193", left: "\u2190" };
const LETTERS = { w: "up", d: "right", s: "down", a: "left" };
const SWIPE_PIXELS = 24, ANIMATION_MS = 220, LEAST_ANIMATION_MS = 45;
const READABLE_SIDE = 12; // A longer board can be zoomed until so many cells are in view.

export class TilesBoard {
  #cursor = [0, 0];
  #tile = 2;
  #moved = { at: 0, lasts: 0, motions: null };
  #frame = 0;

  constructor(entry, play, paintCell) {
    Object.assign(this, { play, paintCell });
    this.canvas = html("canvas", {});
    this.sheet = html("div", {}, this.canvas);
    this.port = html("div", { class: "view", tabindex: 0, role: "img", onscroll: () => this.#repaint() }, this.sheet);
    this.buttons = Object.entries(DIRECTIONS).map(([move, arrow]) => html(
      "button",
      { class: move, tabindex: -1, onclick: () => this.#picking || play(move) },
      html("span", { class: "arrow" }, arrow),
      html("span", {}),
    ));
    this.zoom = html("input", { type: "range", min: 1, step: "any", value: 1, oninput: () => this.#repaint() });
    this.zooming = html("label", {}, "Zoom", this.zoom);
    this.tiles = [2, 4].map((tile) => html("button", { onclick: () => this.#pickTile(tile) }, `${tile}`));
    this.assisting = html("div", { class: "row", role: "group", "aria-label": "New tile" }, "New tile", this.tiles);
    this.#pickTile(2);
    const extras = html("div", { class: "extras row" }, this.zooming, this.assisting);
    this.element = html("div", { class: "tiles" }, this.port, this.buttons, extras);
    this.#listenToPointers();
    this.watcher = new ResizeObserver(() => this.#repaint());
    this.watcher.observe(this.port);
  }

  close() {
    this.watcher.disconnect();
    cancelAnimationFrame(this.#frame);
  }

  advice(view) {
    if (view.awaits_tile) return "Press its cell, or use the arrows and 2 or 4.";
    return view.assist ? "Enter the move that you made." : view.length ? "" : "Use the arrow keys, or swipe.";
  }

  focus() {
    this.port.focus({ preventScroll: true, focusVisible: false });
  }

  press(key, event) {
    if (!this.#picking) {
      const move = ARROWS[key] ? key.slice("arrow".length) : LETTERS[key];
      if (move) this.play(move);
      return Boolean(move);
    }
    if (ARROWS[key]) {
      const sides = [this.view.rows.length, this.view.rows[0].length];
      this.#cursor = this.#cursor.map((at, axis) => clamp(at + ARROWS[key][axis], 0, sides[axis] - 1));
      this.focus();
      this.#repaint();
    } else if (!this.editing && ["2", "4"].includes(key)) this.#pick(...this.#cursor, key);
    else if (event.target === this.port && ["enter", " "].includes(key)) this.#pick(...this.#cursor);
    else return false;
    return true;
  }

  show(view, { hint, editing }) {
    const previous = this.view, side = Math.max(view.rows.length, view.rows[0].length);
    Object.assign(this, { view, hint, editing });
    if (view.position !== previous?.position || editing) this.#startMotion(previous);
    this.#cursor = [view.rows.length, view.rows[0].length].map((count, axis) => Math.min(this.#cursor[axis], count - 1));
    Object.keys(DIRECTIONS).forEach((move, place) => {
      const button = this.buttons[place], best = hint?.best === move;
      const value = hint?.moves.find((each) => each.move === move)?.text ?? "";
      button.lastChild.textContent = ` ${best ? "\u2605 " : ""}${value}`.trimEnd();
      button.ariaLabel = `${move} ${value}`.trim();
      button.classList.toggle("best", best);
      enable(button, view.legal.includes(move));
    });
    this.zooming.hidden = side <= READABLE_SIDE;
    this.zoom.max = Math.max(side / READABLE_SIDE, 1);
    this.assisting.hidden = !view.assist || Boolean(editing);
    const cells = side <= READABLE_SIDE ? view.rows.map((row) => row.join(" ")).join(" / ") : `${view.rows.length} rows`;
    this.port.ariaLabel = `Board: ${cells}`;
    this.port.style.aspectRatio = clamp(view.rows[0].length / view.rows.length, 1, 4);
    this.#repaint();
  }

  get #picking() {
    return this.editing || this.view.awaits_tile;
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
      if (!this.view) return;
      const { at, lasts, motions } = this.#moved, progress = motions ? (performance.now() - at) / lasts : 1;
      const marks = { cursor: this.#picking && this.#cursor, path: this.hint?.moves[0]?.cells ?? [] };
      paint(this.canvas, this.#layOut(), this.view, progress < 1 ? { motions, progress } : null, marks);
      if (progress < 1) this.#repaint();
    });
  }

  // The size of a cell, and where the board's corner is in the canvas, in CSS pixels.
  #layOut() {
    const { port, sheet, canvas, view: { rows } } = this, zoom = this.zoom.valueAsNumber;
    const width = port.clientWidth, height = port.clientHeight, rim = 0.12;
    const cell = zoom * Math.min(width / (rows[0].length + rim), height / (rows.length + rim));
    const across = Math.max(width, cell * (rows[0].length + rim)), down = Math.max(height, cell * (rows.length + rim));
    port.classList.toggle("zoomed", zoom > 1);
    Object.assign(sheet.style, { width: `${Math.floor(across)}px`, height: `${Math.floor(down)}px` });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    const left = (across - cell * rows[0].length) / 2 - port.scrollLeft, top = (down - cell * rows.length) / 2 - port.scrollTop;
    return (this.layout = { cell, left, top, width, height });
  }

  #listenToPointers() {
    let from = null;
    this.canvas.onpointerdown = (event) => {
      from = event;
      this.canvas.setPointerCapture(event.pointerId);
    };
    this.canvas.onpointerup = (event) => {
      if (!from) return;
      const across = event.clientX - from.clientX, down = event.clientY - from.clientY;
      from = null;
      if (this.#picking) {
        const { cell, left, top } = this.layout;
        this.#pick(Math.floor((event.offsetY - top) / cell), Math.floor((event.offsetX - left) / cell));
      } else if (Math.hypot(across, down) >= SWIPE_PIXELS) {
        this.play(Math.abs(across) > Math.abs(down) ? (across > 0 ? "right" : "left") : down > 0 ? "down" : "up");
      }
    };
  }

  #pick(row, column, tile = this.#tile) {
    if (this.view.rows[row]?.[column] === undefined) return;
    this.#cursor = [row, column];
    if (this.editing) return this.paintCell(row, column);
    this.play(`${tile}@${row + 1},${column + 1}`);
    this.#pickTile(2);
  }

  #pickTile(tile) {
    this.#tile = tile;
    this.tiles.forEach((button) => button.setAttribute("aria-pressed", button.textContent === `${tile}`));
  }
}
