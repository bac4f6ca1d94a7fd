// Santorini's board and editor. A turn is picked a cell at a time: the worker, its step, and the build.

import { fill, html } from "../dom.js";
import { brush, emptied, spelled } from "./brushes.js";
import { CELL_KEYS, Grid, cellNames } from "./grid.js";
import { GodsPanel, MORTAL, UNCHOSEN, godsOf, markedGods } from "./santorini_gods.js";
import { BUILD, DOME as DOMING, PLACE, STEP, Turn, WORKER, pressesOf } from "./santorini_turn.js";
import { useStylesheet } from "./stylesheet.js";

await useStylesheet("santorini.css");

const NAMES = cellNames("54321", "ABCDE"), MARKS = "XO", TOP = 3, DOME = 4;
const indexOf = (name) => NAMES.flat().indexOf(name);

// By the kind of the last press and of the next: the advice, and the name of the button that asks for it.
const WORDS = {
  start: { [WORKER]: ["Pick a worker.", "Move"], [BUILD]: ["Pick where to build.", "Build without moving"] },
  [WORKER]: { [STEP]: ["Pick its step.", "Step"], [BUILD]: ["Pick where it builds first.", "Build first"] },
  [STEP]: {
    [BUILD]: ["Pick where it builds.", "Build"],
    [DOMING]: ["Pick where it builds a dome.", "Build a dome"],
    [STEP]: ["Pick its second step.", "Step again"],
    [WORKER]: ["Pick the other worker.", "Move the other worker"],
  },
  [BUILD]: { [STEP]: ["Pick its step."], [BUILD]: ["Build again, or end the turn."] },
};

export class Board extends Grid {
  keys = [...CELL_KEYS, ["Escape", "Start the turn again"]];
  #turn = null;
  #offered = "";

  constructor(entry, host) {
    super(entry.kind, NAMES, host);
    this.gods = new GodsPanel(entry, (side, god) => this.#chooseGod(side, god));
    this.options = html("div", { class: "row turn-options", role: "group", "aria-label": "The next press" });
    this.element = html("div", {}, this.element, this.options);
    this.card = this.gods.element;
  }

  // What a new game keeps of this one.
  get variant() {
    const powers = godsOf(this.view);
    return powers.includes(UNCHOSEN) ? {} : { powers };
  }

  advice(view) {
    if (godsOf(view).includes(UNCHOSEN)) return "Choose a god.";
    return this.#words(this.#turn?.kind)?.[0] ?? "";
  }

  press(key, event) {
    if (key !== "escape" || !this.#turn.picks.length) return super.press(key, event);
    this.#turn.keep(0);
    this.host.redraw();
    return true;
  }

  choose(name) {
    const turn = this.#turn, { picks } = turn;
    if (!turn.all.length) return this.host.play(name); // The page says whose turn it is.
    if (turn.press(name) || turn.press(name, WORKER)) return this.#goOn();
    if (name === picks.at(-1)?.cell) turn.keep(picks.length - 1);
    else if (picks[0]?.kind !== PLACE && turn.all.some(({ presses: [first] }) => first?.cell === name && first.kind === WORKER)) {
      turn.keep(0);
      turn.press(name, WORKER);
    } else return this.#refuse(name);
    this.host.redraw();
  }

  show(view, { hint, active, editing }) {
    if (view.position !== this.view?.position || active !== this.active || editing) this.#turn = new Turn(view, active ? view.legal : []);
    Object.assign(this, { editing, view, active });
    const turn = this.#turn, { next } = turn, owners = view.rows.flat(), heights = view.heights.flat();
    turn.preview(owners, heights, view.to_move, indexOf);
    const open = new Set([...next.values()].flat()), begun = new Set(turn.open.map(({ move }) => move));
    const ranked = (hint?.moves ?? []).filter(({ move }) => !active || begun.has(move));
    const cellsAfter = (move) => (active ? next.get(move) ?? [] : firstCells(move));
    const last = pressesOf(view.last[0] ?? "").filter(({ kind }) => kind !== WORKER).map(({ cell }) => cell);
    this.names.forEach((name, cell) => {
      const owner = owners[cell], height = heights[cell];
      const value = ranked.find(({ move }) => cellsAfter(move).includes(name));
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
        picked: turn.picks.some((pick) => pick.cell === name),
      });
    });
    this.drawLegs(ranked.length ? legsOf(ranked[0].move) : []);
    this.#drawOptions(godsOf(view).some((god) => god !== MORTAL) && !editing);
    this.gods.show(view, editing);
  }

  #words(kind) {
    const before = this.#turn?.picks.at(-1)?.kind;
    return kind === PLACE ? [before ? "Place the other." : "Place a worker."] : WORDS[before ?? "start"]?.[kind];
  }

  #drawOptions(hasGods) {
    const turn = this.#turn, { kinds, whole } = turn, choices = kinds.length > 1 ? kinds : [];
    const offered = JSON.stringify([choices.map((kind) => this.#words(kind)), turn.kind, whole]);
    this.options.hidden = !hasGods;
    if (this.#offered === offered) return;
    this.#offered = offered;
    const button = (name, action, more) => html("button", { onclick: () => (action(), this.focus()), ...more }, name);
    fill(
      this.options,
      choices.map((kind) => {
        const ask = () => ((this.#turn.kind = kind), this.host.redraw());
        return button(this.#words(kind)[1], ask, { "aria-pressed": `${kind === turn.kind}` });
      }),
      whole && button("End the turn", () => this.#play(whole), { class: "main" }),
    );
  }

  #goOn() {
    const { whole, kinds } = this.#turn;
    if (whole && (whole.endsWith("#") || !kinds.length)) this.#play(whole);
    else this.host.redraw();
  }

  // A whole turn leaves no picks, so the worker is drawn where the server's answer has it, whatever that is.
  #play(move) {
    this.#turn.keep(0);
    this.host.play(move);
  }

  #chooseGod(side, god) {
    const gods = godsOf(this.view);
    if (this.editing) this.host.edit((draft) => (draft.gods = markedGods(draft).with(side, god)));
    else if (gods[side] === UNCHOSEN && this.view.to_move === side + 1) this.host.play(god);
    else this.host.newGame({ powers: gods.with(side, god).map((each) => (each === UNCHOSEN ? MORTAL : each)) });
  }

  // A wrong step or build is sent, so that the rules say what is wrong with it. The picks stay.
  #refuse(name) {
    const { rows, to_move: mover } = this.view, { picks, kind } = this.#turn;
    const written = ({ cell, kind: mark }) => (mark === DOMING ? `^${cell}X` : mark + cell);
    if (kind === undefined) this.host.refuse("Choose a god first.");
    else if (kind === PLACE) this.host.refuse(`There is a worker on ${name}.`);
    else if (kind !== WORKER) this.host.play([...picks, { cell: name, kind }].map(written).join(""));
    else if (rows.flat()[indexOf(name)] === mover) this.host.refuse(`The worker on ${name} cannot move.`);
    else this.host.refuse(`Pick one of your own workers first. They are marked ${MARKS[mover - 1]}.`);
  }
}

const firstCells = (move) => pressesOf(move).filter(({ kind }, place) => !place || kind === PLACE).map(({ cell }) => cell);

// Each step and each build, from where its worker then stands.
function legsOf(move) {
  let worker = null;
  return pressesOf(move).flatMap(({ cell, kind }) => {
    const from = worker, to = indexOf(cell), builds = kind === BUILD || kind === DOMING;
    if (!builds) worker = to;
    return from !== null && (builds || kind === STEP) && from !== to ? [{ from, to, later: builds }] : [];
  });
}

const workersOf = ({ rows }, player) => NAMES.flat().filter((_, cell) => rows.flat()[cell] === player);

// A position marks its winner with #. The mark stays for as long as a worker of that player is on level 3.
function hasWon(draft, player) {
  const onTop = draft.rows.flat().some((owner, cell) => owner === player && draft.heights.flat()[cell] === TOP);
  return onTop && draft.position.split("/")[1 + player].startsWith("#");
}

function sideText(draft, player) {
  const workers = workersOf(draft, player).join(","), god = markedGods(draft)[player - 1];
  return `${hasWon(draft, player) ? "#" : ""}${god}${workers && ":"}${workers}`;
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
  clear: (draft) => Object.assign(draft, { rows: emptied(draft.rows), heights: emptied(draft.heights), side: 1, gods: godsOf(draft), position: "///" }),
  text: (draft) => [spelled(draft.heights, "01234"), draft.side, sideText(draft, 1), sideText(draft, 2)].join("/"),
  remark(draft) {
    const winner = [1, 2].find((player) => hasWon(draft, player));
    return winner ? `${MARKS[winner - 1]} has won. Take its worker off level 3 to play on.` : "";
  },
};
