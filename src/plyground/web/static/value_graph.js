// A review's value after each move, as a graph on which a press goes to that move.

import { html, number, setText, svg } from "./dom.js";

const SIDE = 100, MARGIN = 5; // The drawing is stretched to its box, so these are percentages.
const SNAP_PIXELS = 6;

export class ValueGraph {
  constructor(entry, { values, scale, unit, total, mistakes }, goTo) {
    const [low, high] = scale, isForTwo = entry.players.length === 2;
    const height = (value) => MARGIN + (SIDE - 2 * MARGIN) * (high === low ? 0.5 : (high - value) / (high - low));
    const base = isForTwo ? SIDE / 2 : SIDE, byNode = new Map(values.map((point) => [point.node, point]));
    Object.assign(this, { values, x: (ply) => (SIDE * ply) / Math.max(total - 1, 1) });
    this.meaning = `${unit[0].toUpperCase()}${unit.slice(1)}${isForTwo ? `, for ${entry.players[0]}` : ""}`;
    this.marked = mistakes.filter(({ node }) => byNode.has(node));

    const points = values.map(({ ply, value }) => `${this.x(ply)},${height(value)}`).join(" ");
    // A line of no length with round ends stays round when the drawing is stretched.
    const dots = this.marked.map(({ ply, node }) => `M${this.x(ply)} ${height(byNode.get(node).value)}h0`).join("");
    this.cursor = svg("path", { class: "cursor" });
    const picture = svg(
      "svg",
      { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: "none", role: "img", "aria-label": `Graph: ${this.meaning}` },
      svg("polygon", { points: `${this.x(values[0].ply)},${base} ${points} ${this.x(values.at(-1).ply)},${base}` }),
      svg("path", { class: "axis", d: `M0 ${base}H${SIDE}` }),
      svg("polyline", { points }),
      this.cursor,
      svg("path", { class: "dots", d: dots }),
    );
    const ends = isForTwo ? entry.players.map((name) => `${name} ahead`) : [high, low].map((end) => number(Math.round(end)));
    const plot = html("div", { class: "plot" }, picture, ends.map((text) => html("small", {}, text)));
    plot.onclick = (event) => goTo(this.#pointAt(event).target);
    plot.onpointermove = (event) => this.#describe(this.#pointAt(event));
    plot.onpointerleave = () => this.#describe(this.here);
    this.caption = html("figcaption", { class: "quiet" });
    this.element = html("figure", {}, plot, this.caption);
  }

  // A long game's values are thinned, so the last one up to the move in view tells which line this is.
  show(view) {
    const point = this.values.findLast(({ ply }) => ply <= view.ply);
    const listed = view.tree.find(({ ply }) => ply === point?.ply);
    const isOnLine = point && view.ply <= this.values.at(-1).ply && (!listed || listed.node === point.node);
    this.here = isOnLine ? point : null;
    this.cursor.setAttribute("d", isOnLine ? `M${this.x(view.ply)} 0V${SIDE}` : "");
    this.#describe(this.here);
  }

  #describe(point) {
    const where = point && (point.ply ? `after move ${number(point.ply)}` : "at the start");
    setText(this.caption, point ? `${this.meaning}: ${point.text} ${where}` : this.meaning);
  }

  // Near a mistake's dot, a press leads to the position in which it was made.
  #pointAt({ clientX, currentTarget }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    const distance = ({ ply }) => Math.abs(left + (width * this.x(ply)) / SIDE - clientX);
    const nearest = (points) => points.reduce((best, point) => (distance(point) < distance(best) ? point : best));
    const mistake = this.marked.length && nearest(this.marked);
    const snaps = mistake && distance(mistake) <= SNAP_PIXELS;
    const point = snaps ? this.values.find(({ node }) => node === mistake.node) : nearest(this.values);
    return { ...point, target: snaps ? mistake.before : point.node };
  }
}
