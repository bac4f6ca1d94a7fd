// One learning curve, as SVG.

import { html, number, svg } from "./dom.js";

const WIDTH = 340, HEIGHT = 190, LEFT = 54, RIGHT = 322, TOP = 10, BOTTOM = 154;
const compact = (value) => value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 4 });

export function chart({ measure, against, x, y, ci95 }) {
  const ends = (ci95 ?? []).flat().filter((end) => end !== null);
  const across = axis([0, ...x], LEFT, RIGHT, x.every(Number.isInteger) ? 1 : 0), up = axis([...y, ...ends], BOTTOM, TOP);
  const title = `${measure.replaceAll("_", " ")}: ${number(y.at(-1))}`;
  const text = (attributes, words) => svg("text", attributes, words);
  return html("figure", {}, html("figcaption", {}, title), svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${title}, from ${number(y[0])}` },
    up.ticks.map((tick) => svg("line", { x1: LEFT, x2: RIGHT, y1: up.at(tick), y2: up.at(tick) })),
    up.ticks.map((tick) => text({ x: LEFT - 6, y: up.at(tick) + 4, "text-anchor": "end" }, compact(tick))),
    across.ticks.map((tick) => text({ x: across.at(tick), y: BOTTOM + 16, "text-anchor": "middle" }, compact(tick))),
    text({ x: (LEFT + RIGHT) / 2, y: HEIGHT - 4, "text-anchor": "middle" }, against),
    // An open end of an interval runs to the edge.
    (ci95 ?? []).map(([low, high], place) => svg("line", {
      class: "interval", x1: across.at(x[place]), x2: across.at(x[place]),
      y1: low === null ? BOTTOM : up.at(low), y2: high === null ? TOP : up.at(high),
    })),
    svg("polyline", { points: x.map((at, place) => `${across.at(at)},${up.at(y[place])}`).join(" ") }),
    svg("circle", { cx: across.at(x.at(-1)), cy: up.at(y.at(-1)), r: 3 }),
  ));
}

// Round ticks that take in all the values, and the pixel of a value.
function axis(values, from, to, leastStep = 0) {
  const low = Math.min(...values), high = Math.max(...values), rough = (high - low || Math.abs(high) || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(power * [1, 2, 5, 10].find((factor) => factor * power >= rough), leastStep);
  const first = Math.floor(low / step), count = Math.max(Math.ceil(high / step) - first, 1);
  const ticks = Array.from({ length: count + 1 }, (_, place) => (first + place) * step);
  return { ticks, at: (value) => from + ((to - from) * (value / step - first)) / count };
}
