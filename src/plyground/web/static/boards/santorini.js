// Santorini. A turn is picked a cell at a time: the worker, its step, and the build.

import { fill, html, svg } from "../dom.js";
import { Grid } from "./grid.js";

const cellsOf = (move) => move.match(/[A-E][1-5]/g);
const isPlacement = (move) => move.startsWith("P");
const TURN = ["Pick a worker.", "Pick its step.", "Pick where it builds."];
const PLACING = ["Place a worker.", "Place the other."];

export class SantoriniBoard extends Grid {
  picks = [];

  constructor(entry, play, paint, redraw) {
    super(entry.kind, "54321", "ABCDE", paint);
    Object.assign(this, { play, redraw });
    this.arrows = svg("svg", { class: "arrows", viewBox: "0 0 5 5", "aria-hidden": true });
    this.element.append(this.arrows);
  }

  advice(view) {
    return (isPlacement(view.legal[0]) ? PLACING : TURN)[this.picks.length] ?? "";
  }

  press(key, event) {
    if (key !== "escape") return super.press(key, event);
    this.picks = [];
    this.redraw();
    return true;
  }

  // A cell that does not continue the turn begins it again.
  choose(name) {
    const continues = (picks) => this.legal.some((move) => this.#next(move, picks).includes(name));
    if (continues(this.picks)) this.picks.push(name);
    else this.picks = continues([]) && name !== this.picks[0] ? [name] : [];
    const whole = this.legal.find((move) => this.#rest(move, this.picks)?.length === 0);
    if (whole) this.play(whole);
    this.redraw();
  }

  show(view, { hint, active, editing }) {
    if (view.position !== this.position || !active) this.picks = [];
    Object.assign(this, { editing, position: view.position, legal: active ? view.legal : [] });
    const owners = view.rows.flat(), heights = view.heights.flat(), picked = this.picks.map((name) => this.names.indexOf(name));
    if (picked.length && isPlacement(view.legal[0])) picked.forEach((cell) => (owners[cell] = view.to_move));
    else if (picked.length > 1) [owners[picked[0]], owners[picked[1]]] = [0, view.to_move];
    const open = new Set(this.legal.flatMap((move) => this.#next(move, this.picks)));
    const ranked = (hint?.moves ?? []).filter(({ move }) => this.#rest(move, this.picks));
    this.names.forEach((name, cell) => {
      const owner = owners[cell], height = heights[cell];
      const value = ranked.find(({ move }) => this.#next(move, this.picks).includes(name));
      this.drawCell(cell, {
        content: [
          ...[1, 2, 3, 4].slice(0, height).map((level) => html("span", { class: `level level-${level}` })),
          height % 4 && html("span", { class: "height" }, `${height}`),
          owner && html("span", { class: `piece player-${owner}` }, "XO"[owner - 1]),
        ],
        words: [height === 4 ? "dome" : `level ${height}`, owner && `worker ${"XO"[owner - 1]}`],
        open: open.has(name),
        value,
        best: value && value === ranked[0],
        last: view.last.length && cellsOf(view.last[0]).slice(-2).includes(name),
        picked: picked.includes(cell),
      });
    });
    this.#drawArrows(ranked[0]?.move);
  }

  // The cells that a move still needs after `picks`, or null if it does not begin with them.
  #rest(move, picks) {
    const cells = cellsOf(move);
    if (isPlacement(move)) return picks.every((pick) => cells.includes(pick)) ? cells.filter((cell) => !picks.includes(cell)) : null;
    return picks.every((pick, place) => cells[place] === pick) ? cells.slice(picks.length) : null;
  }

  #next(move, picks) {
    return (this.#rest(move, picks) ?? []).slice(0, isPlacement(move) ? 2 : 1);
  }

  // The step is a solid arrow, and the build a dotted one.
  #drawArrows(move) {
    const points = move && !isPlacement(move) ? cellsOf(move).map((name) => this.place(this.names.indexOf(name))) : [];
    fill(this.arrows, points.slice(1).map(([row, column], leg) => {
      const [fromRow, fromColumn] = points[leg], length = Math.hypot(row - fromRow, column - fromColumn) - 0.22;
      const angle = (Math.atan2(row - fromRow, column - fromColumn) * 180) / Math.PI;
      return svg(
        "g",
        { transform: `translate(${fromColumn + 0.5} ${fromRow + 0.5}) rotate(${angle}) translate(0 ${leg * 0.12})` },
        svg("line", { class: leg ? "build" : "step", x1: 0.26, x2: length - 0.12 }),
        svg("path", { d: `M${length} 0l-.2 -.12v.24z` }),
      );
    }));
  }
}
