// Tic-tac-toe's board and editor.

import { brush, emptied, spelled } from "./brushes.js";
import { cellNames } from "./grid.js";
import { Marks } from "./marks.js";
import { useStylesheet } from "./stylesheet.js";

await useStylesheet("tictactoe.css");

export class Board extends Marks {
  constructor(entry, host) {
    super(entry, host, cellNames("123", "abc"), "XO");
  }
}

export const editing = {
  pasting: "a board, or the moves that reach it",
  brushes: [brush("X", 1), brush("O", 2), brush("Empty", 0)],
  clear: (draft) => (draft.rows = emptied(draft.rows)),
  text: ({ rows }) => spelled(rows, ".xo", "/"),
};
