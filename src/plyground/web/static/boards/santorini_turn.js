// A turn of Santorini as it is picked, a press at a time.
//
// A press has a `cell` and a `kind`: "" picks a worker, "P" places one, ">" steps, "^" builds and "X" builds a dome.
// The server tells the ways in which each turn can be made. Without gods, a turn's name is its only way.

export const WORKER = "", PLACE = "P", STEP = ">", BUILD = "^", DOME = "X";
const same = (one, other) => one.cell === other?.cell && one.kind === other.kind;

export function pressesOf(way) {
  return [...way.matchAll(/([P>^]?)([A-E][1-5])(X?)/g)].map(([, mark, cell, dome]) => ({ cell, kind: dome || mark }));
}

function waysOf(move, view) {
  const ways = view.ways?.[move] ?? [move];
  return (move.startsWith(PLACE) ? [move, move.split(" ").reverse().join(" ")] : ways).map(pressesOf);
}

export class Turn {
  picks = [];
  #kind = null; // What a person chose the next press to be.

  constructor(view, legal) {
    this.all = this.open = legal.flatMap((move) => waysOf(move, view).map((presses) => ({ move, presses })));
  }

  // The move that the picks make, if they make one. Another may go on from them.
  get whole() {
    return this.picks.length ? this.open.find(({ presses }) => presses.length === this.picks.length)?.move : undefined;
  }

  // The kinds that the next press may be of, with the usual one first.
  get kinds() {
    const found = new Set(this.open.map(({ presses }) => presses[this.picks.length]?.kind));
    const order = this.picks.at(-1)?.kind === STEP ? [BUILD, DOME, STEP, WORKER] : [PLACE, WORKER, STEP, BUILD];
    return order.filter((kind) => found.has(kind));
  }

  get kind() {
    return this.#kind ?? this.kinds[0];
  }

  set kind(kind) {
    this.#kind = kind;
  }

  // For each move that is still open, the cells that would go on with it.
  get next() {
    const next = new Map(), { kind } = this;
    for (const { move, presses } of this.open) {
      const press = presses[this.picks.length];
      if (press && [kind, WORKER].includes(press.kind)) next.set(move, [...(next.get(move) ?? []), press.cell]);
    }
    return next;
  }

  // Returns whether the press goes on with any move.
  press(cell, kind = this.kind) {
    const press = { cell, kind }, open = this.open.filter(({ presses }) => same(press, presses[this.picks.length]));
    if (open.length) [this.open, this.picks, this.#kind] = [open, [...this.picks, press], null];
    return open.length > 0;
  }

  keep(count) {
    const kept = this.picks.slice(0, count);
    [this.open, this.picks, this.#kind] = [this.all, [], null];
    for (const { cell, kind } of kept) this.press(cell, kind);
  }

  // The flat `owners` and `heights` as the picks leave them. `indexOf` gives a cell's place.
  preview(owners, heights, mover, indexOf) {
    let worker = null;
    for (const { cell, kind } of this.picks) {
      const at = indexOf(cell);
      if (kind === STEP) {
        const forcedTo = this.open[0].move.includes("<>") ? worker : 2 * at - worker;
        owners[worker] = 0;
        if (owners[at] === 3 - mover) owners[forcedTo] = owners[at];
      }
      if (kind === BUILD) heights[at]++;
      else owners[(worker = at)] = mover;
    }
  }
}
