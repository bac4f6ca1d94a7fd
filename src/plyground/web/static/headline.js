// The words around the board: who plays, whose turn it is, and why a press did nothing.

import { byId, setText } from "./dom.js";

const SLOW_MS = 4000;

// Such as "Black (X): best, White (O): Human". A side that has not moved has no name yet.
export function playersText(entry, players) {
  if (entry.players.length === 1) return players[0] ?? "";
  return players.flatMap((name, side) => (name ? [`${entry.players[side]}: ${name}`] : [])).join(", ");
}

export class Headline {
  #timer = null;
  #slow = false;

  constructor(page) {
    this.page = page;
  }

  close() {
    clearTimeout(this.#timer);
  }

  draw() {
    const { game, board, editor, entry, review } = this.page, { view } = game;
    this.#timeSearch();
    const isRecord = view.origin === "loaded" || view.origin === "replay";
    const caption = isRecord && !editor.draft ? [playersText(entry, view.players), view.source] : [];
    setText(byId("caption"), caption.filter(Boolean).join(" \u00b7 "));
    setText(byId("status"), editor.draft ? editor.status : this.#sentences().filter(Boolean).join(" "));
    setText(byId("score"), editor.draft ? "" : board.scoreText(view));
    const wait = this.#slow && "An agent is compiled when it is first used, which can take a minute.";
    setText(byId("notice"), game.notice || (!editor.draft && (wait || review.mistakeText() || this.#hintText())) || "");
    const isWatched = game.playing && (game.replaying || !game.hasPerson);
    setText(byId("spoken"), view.ply && !isWatched ? `Move ${view.ply}: ${view.last.join(" ")}` : "");
  }

  #sentences() {
    const { game, board, entry } = this.page, { view, agentToMove } = game;
    if (game.resigned) return [`${game.resigned} resigns.`];
    const passer = view.passed && view.tree.find(({ ply }) => ply === view.ply)?.player;
    const position = [
      passer && `${entry.players[passer - 1]} had no move, and passed.`,
      view.must_pass ? `${entry.players[view.to_move - 1]} has no move, and must pass.` : view.status,
    ];
    if (view.over || game.replaying) return position;
    if (agentToMove && (game.playing || game.thinking)) {
      return [...position, `${agentToMove.name} is ${game.hasPerson ? "thinking" : "playing"}.`];
    }
    if (agentToMove && !game.inThePast) return [...position, `Press Play to let ${agentToMove.name} move.`];
    const { relieved } = game.settings;
    return [...position, board.advice(view), relieved && `Press Hand back to let ${relieved.choice.name} go on.`];
  }

  // On a phone the card with the whole hint is out of view.
  #hintText() {
    const { hint, hinting } = this.page.game;
    return hinting ? "Looking for a hint..." : hint?.best && `Hint: ${hint.best}`;
  }

  #timeSearch() {
    const { thinking, hinting } = this.page.game;
    if (thinking || hinting) {
      this.#timer ??= setTimeout(() => ((this.#slow = true), this.draw()), SLOW_MS);
    } else {
      clearTimeout(this.#timer);
      [this.#timer, this.#slow] = [null, false];
    }
  }
}
