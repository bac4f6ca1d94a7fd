// A canvas that shows part of a large board. The browser scrolls an empty sheet of the board's size under it.

import { html } from "../dom.js";

const RIM = 0.12; // In cells.
const ZOOMED_CELL_PIXELS = 64, DRAG_PIXELS = 6, SWIPE_PIXELS = 24;

export class ZoomedView {
  #layout = null;

  // It offers a zoom where a cell has fewer than `readablePixels`. `onTap` gets a row and a column, which may lie
  // outside the board, and `onSwipe` the pixels across and down. When zoomed, dragging pans instead.
  constructor(readablePixels, { onChange, onTap, onSwipe }) {
    this.readablePixels = readablePixels;
    this.canvas = html("canvas", {});
    this.sheet = html("div", {}, this.canvas);
    this.port = html("div", { class: "view", tabindex: 0, role: "img", onscroll: onChange }, this.sheet);
    this.slider = html("input", { type: "range", min: 1, step: "any", value: 1, oninput: onChange });
    this.control = html("label", { class: "zoom", hidden: "" }, "Zoom", this.slider);
    this.#followPointer(onTap, onSwipe);
    this.watcher = new ResizeObserver(onChange);
    this.watcher.observe(this.port);
  }

  get zoomed() {
    return this.slider.valueAsNumber > 1;
  }

  close() {
    this.watcher.disconnect();
  }

  // The size of a cell and of the canvas, and where the board's corner is in it, in CSS pixels.
  layOut(rows, columns) {
    const { port, slider } = this, old = this.#layout, width = port.clientWidth, height = port.clientHeight;
    if (!width) return null;
    const fitted = Math.min(port.offsetWidth / (columns + RIM), port.offsetHeight / (rows + RIM));
    this.control.hidden = fitted >= this.readablePixels;
    slider.max = this.control.hidden ? 1 : ZOOMED_CELL_PIXELS / fitted;
    const cell = fitted * slider.valueAsNumber;
    const [across, down] = [[width, columns], [height, rows]].map(([least, count]) => Math.max(least, Math.floor(cell * (count + RIM))));
    const middle = old && [(port.scrollLeft + old.width / 2) / old.across, (port.scrollTop + old.height / 2) / old.down];
    port.classList.toggle("zoomed", this.zoomed);
    Object.assign(this.sheet.style, { width: `${across}px`, height: `${down}px` });
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    if (old && `${[old.across, old.down, old.width, old.height]}` !== `${[across, down, width, height]}`) {
      port.scrollTo(middle[0] * across - width / 2, middle[1] * down - height / 2);
    }
    const left = (across - cell * columns) / 2 - port.scrollLeft, top = (down - cell * rows) / 2 - port.scrollTop;
    return (this.#layout = { cell, left, top, width, height, across, down });
  }

  // By a quarter of what is in view.
  pan([down, across]) {
    this.port.scrollBy((across * this.port.clientWidth) / 4, (down * this.port.clientHeight) / 4);
  }

  reveal([row, column]) {
    if (!this.#layout) return;
    const { cell, left, top, width, height } = this.#layout;
    const overhang = (start, room) => Math.min(start, 0) + Math.max(start + cell - room, 0);
    this.port.scrollBy(overhang(left + column * cell, width), overhang(top + row * cell, height));
  }

  // A finger on a zoomed board is the browser's to follow, which then cancels the pointer.
  #followPointer(onTap, onSwipe) {
    const { canvas, port } = this;
    let from = null;
    const travel = (event) => [event.clientX - from.x, event.clientY - from.y];
    canvas.onpointerdown = (event) => {
      if (event.button || !event.isPrimary) return;
      from = { x: event.clientX, y: event.clientY, left: port.scrollLeft, top: port.scrollTop, dragged: false };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!from || !event.isPrimary) return;
      const [across, down] = travel(event);
      from.dragged ||= this.zoomed && Math.hypot(across, down) > DRAG_PIXELS;
      if (from.dragged) port.scrollTo(from.left - across, from.top - down);
    };
    canvas.onpointercancel = () => (from = null);
    canvas.onpointerup = (event) => {
      if (!from || !event.isPrimary) return;
      const [across, down] = travel(event), { dragged } = from, { cell, left, top } = this.#layout;
      from = null;
      if (dragged) return;
      if (Math.hypot(across, down) >= SWIPE_PIXELS) onSwipe(across, down);
      else onTap(Math.floor((event.offsetY - top) / cell), Math.floor((event.offsetX - left) / cell));
    };
  }
}
