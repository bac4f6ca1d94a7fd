// Santorini's board and editor. A turn is picked a cell at a time: the worker, its step, and the build.

import { html } from "../dom.js";
import { brush, emptied, spelled } from "./brushes.js";
import { CELL_KEYS, Grid, cellNames } from "./grid.js";
import { useStylesheet } from "./stylesheet.js";

await useStylesheet("santorini.css");

const NAMES = cellNames("54321", "ABCDE"), MARKS = "XO", TOP = 3, DOME = 4;
const TURN = ["Pick a worker.", "Pick its step.", "Pick where it builds."];
const PLACING = ["Place a worker.", "Place the other."];
const cellsOf = (move) => move.match(/[A-E][1-5]/g);
const isPlacement = (move) => move?.startsWith("P");

// The cells that a move still needs after `picks`, or null if it does not begin with them.
function restOf(move, picks) {
  const cells = cellsOf(move);
  if (isPlacement(move)) return picks.every((pick) => cells.includes(pick)) ? cells.filter((cell) => !picks.includes(cell)) : null;
  return picks.every((pick, place) => cells[place] === pick) ? cells.slice(picks.length) : null;
}

const nextOf = (move, picks) => (restOf(move, picks) ?? []).slice(0, isPlacement(move) ? 2 : 1);

export class Board extends Grid {
  keys = [...CELL_KEYS, ["Escape", "Start the turn again"]];
  #picks = [];

  constructor(entry, host) {
    super(entry.kind, NAMES, host);
  }

  advice({ legal }) {
    return legal.length ? (isPlacement(legal[0]) ? PLACING : TURN)[this.#picks.length] : "";
  }

  press(key, event) {
    if (key !== "escape" || !this.#picks.length) return super.press(key, event);
    this.#pick([]);
    return true;
  }

  choose(name) {
    const picks = this.#picks, continues = (after) => this.legal.some((move) => nextOf(move, after).includes(name));
    if (!this.legal.length) this.host.play(name); // The page says whose turn it is.
    else if (name === picks.at(-1)) this.#pick(picks.slice(0, -1));
    else if (continues(picks)) this.#pick([...picks, name]);
    else if (continues([])) this.#pick([name]);
    else this.#refuse(name);
  }

  show(view, { hint, active, editing }) {
    if (view.position !== this.view?.position || !active) this.#picks = [];
    Object.assign(this, { editing, view, legal: active ? view.legal : [] });
    const picks = this.#picks, owners = view.rows.flat(), heights = view.heights.flat(), picked = this.#indices(picks);
    if (isPlacement(view.legal[0])) picked.forEach((cell) => (owners[cell] = view.to_move));
    else if (picked.length > 1) [owners[picked[0]], owners[picked[1]]] = [0, view.to_move];
    const open = new Set(this.legal.flatMap((move) => nextOf(move, picks)));
    const ranked = (hint?.moves ?? []).filter(({ move }) => restOf(move, picks));
    const last = view.last.length ? cellsOf(view.last[0]).slice(-2) : [];
    this.names.forEach((name, cell) => {
      const owner = owners[cell], height = heights[cell];
      const value = ranked.find(({ move }) => nextOf(move, picks).includes(name));
      this.drawCell(cell, {
        content: [
          ...[1, 2, TOP, DOME].slice(0, height).map((level) => html("span", { class: `level level-${level}` })),
          height % DOME && html("span", { class: "height" }, `${height}`),
          owner && html("span", { class: `piece player-${owner}` }, MARKS[owner - 1]),
        ],
        words: [height === DOME ? "dome" : `level ${height}`, owner && `worker ${MARKS[owner - 1]}`],
        caption: name,
        open: open.has(name),
        value: value?.text,
        best: value && value === ranked[0],
        last: last.includes(name),
        picked: picked.includes(cell),
      });
    });
    this.drawArrows(ranked.length && !isPlacement(ranked[0].move) ? this.#indices(cellsOf(ranked[0].move)) : []);
  }

  #indices(names) {
    return names.map((name) => this.names.indexOf(name));
  }

  // A whole turn leaves no picks, so the worker is drawn where the server's answer has it, whatever that is.
  #pick(picks) {
    const whole = this.legal.find((move) => restOf(move, picks)?.length === 0);
    this.#picks = whole ? [] : picks;
    if (whole) this.host.play(whole);
    else this.host.redraw();
  }

  // A wrong step or build is sent, so that the rules say what is wrong with it. The picks stay.
  #refuse(name) {
    const { rows, legal, to_move: mover } = this.view, [worker, step] = this.#picks;
    if (isPlacement(legal[0])) this.host.refuse(`There is a worker on ${name}.`);
    else if (worker) this.host.play(step ? `${worker}>${step}^${name}` : `${worker}>${name}`);
    else if (rows.flat()[this.names.indexOf(name)] === mover) this.host.refuse(`The worker on ${name} cannot move.`);
    else this.host.refuse(`Pick one of your own workers first. They are marked ${MARKS[mover - 1]}.`);
  }
}

const workersOf = ({ rows }, player) => NAMES.flat().filter((_, cell) => rows.flat()[cell] === player);

// A position marks its winner with #. The mark stays for as long as a worker of that player is on level 3.
function hasWon(draft, player) {
  const onTop = draft.rows.flat().some((owner, cell) => owner === player && draft.heights.flat()[cell] === TOP);
  return onTop && draft.position.split("/")[1 + player].startsWith("#");
}

function sideText(draft, player) {
  const workers = workersOf(draft, player).join(",");
  return `${hasWon(draft, player) ? "#" : ""}mortal${workers && ":"}${workers}`;
}

// A player has two workers, so a third takes the place of the one that was not painted last.
function workerBrush(player) {
  const paint = (draft, row, column) => {
    const others = workersOf(draft, player).filter((name) => name !== NAMES[row][column]);
    const gone = others.length > 1 && others.find((name) => name !== draft.lastWorkers?.[player]);
    draft.rows = draft.rows.map((owners, r) => owners.map((owner, c) => (NAMES[r][c] === gone ? 0 : owner)));
    draft.rows[row][column] = player;
    draft.lastWorkers = { ...draft.lastWorkers, [player]: NAMES[row][column] };
  };
  return { name: `Worker ${MARKS[player - 1]}`, paint };
}

export const editing = {
  pasting: "a position, or the moves that reach it",
  brushes: [
    workerBrush(1),
    workerBrush(2),
    brush("No worker", 0),
    ...["Ground", "Level 1", "Level 2", "Level 3", "Dome"].map((name, level) => brush(name, level, "heights")),
  ],
  side: ({ position }) => Number(position.split("/")[1]),
  clear: (draft) => Object.assign(draft, { rows: emptied(draft.rows), heights: emptied(draft.heights), side: 1, position: "///" }),
  text: (draft) => [spelled(draft.heights, "01234"), draft.side, sideText(draft, 1), sideText(draft, 2)].join("/"),
  remark(draft) {
    const winner = [1, 2].find((player) => hasWon(draft, player));
    return winner ? `${MARKS[winner - 1]} has won. Take its worker off level 3 to play on.` : "";
  },
};
