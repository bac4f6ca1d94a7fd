// The card of moves: the line in view in rows, and under each row the lines that leave it.
//
// Only a window of the line is drawn, so a game of any length costs the same.

import { get } from "./api.js";
import { byId, fill, html, number, onPress, plural, setText, showError } from "./dom.js";

const PAGE = 160, SHORT_MOVE = 3; // Moves of so few characters stand four in a row.

export class MoveList {
  #drawn = {};
  #browsed = null; // The `moves` that were paged to, while the game stays at `view`.
  #listedRevision = null;

  constructor(page) {
    const { game } = (this.page = page);
    onPress(byId("main-line"), page.onBoard(() => game.goToMainLine()));
    onPress(byId("promote"), () => game.promote(this.#sideNode));
    onPress(byId("delete-line"), () => this.#deleteLine());
    byId("lines").open = false;
    byId("lines").ontoggle = () => this.#listLines();
  }

  draw() {
    const { game: { view }, review: { mistakes } } = this.page;
    if (this.#browsed?.view !== view) this.#browsed = null;
    const moves = this.#browsed?.moves ?? view.tree;
    if (moves === this.#drawn.moves && mistakes === this.#drawn.mistakes) return;
    this.#drawn = { moves, mistakes };
    const list = byId("moves"), hadFocus = [list, byId("side-line")].some((part) => part.contains(document.activeElement));
    fill(list, this.#rows(moves));
    byId("side-line").hidden = view.line_is_main;
    byId("lines").hidden = !view.side_lines;
    setText(byId("line-count"), plural(view.side_lines, "side line"));
    const current = list.querySelector("[aria-current]"), stop = current ?? list.querySelector(".plies button");
    if (stop) stop.tabIndex = 0;
    if (hadFocus) stop ? stop.focus({ preventScroll: true }) : this.page.board.focus();
    if (current) list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
    else if (!this.#browsed) list.scrollTop = 0;
    this.#listLines();
  }

  // The line in view may be a side line while the move in view is before the fork.
  get #sideNode() {
    const { view } = this.page.game;
    return view.on_main_line ? (view.tree.find(({ main }) => !main)?.node ?? view.node) : view.node;
  }

  #rows(moves) {
    const { view } = this.page.game, untried = view.untried.map((branch) => this.#branch(branch));
    if (!moves.length) return [html("p", { class: "quiet" }, "No moves yet."), untried];
    const isShort = ({ move, outcomes }) => move === "pass" || (move.length <= SHORT_MOVE && !outcomes.length);
    const columns = moves.every(isShort) ? 4 : 2, rows = [];
    // A move keeps its column as the window slides.
    const whole = moves.slice(Math.max(moves.findIndex(({ ply }) => (ply - 1) % columns === 0), 0));
    for (let first = 0; first < whole.length; first += columns) {
      const row = whole.slice(first, first + columns);
      rows.push(html("div", { class: `plies of-${columns}` }, row.map((move) => this.#move(move, move.main, -1))));
      rows.push(row.flatMap(({ branches }) => branches.map((branch) => this.#branch(branch))));
    }
    const first = whole[0].ply, last = whole.at(-1).ply;
    return [
      first > 1 && this.#pager(`${plural(first - 1, "earlier move")}`, Math.max(first - PAGE, 1), true),
      rows,
      last < view.length ? this.#pager(plural(view.length - last, "later move"), last + 1, false) : untried,
    ];
  }

  #branch({ main, more, moves }) {
    const attributes = { class: main ? "branch main-line" : "branch", role: "group", "aria-label": main ? "Main line" : "Side line" };
    const buttons = moves.map((move, place) => this.#move(move, main, place ? -1 : 0));
    return html("div", attributes, main && html("small", {}, "main line"), buttons, more && "\u2026");
  }

  #move({ ply, node, move, outcomes }, isMain, tabindex) {
    const { game, review } = this.page, isMistake = review.mistakes.has(node);
    const inLine = this.#drawn.moves.some((listed) => listed.node === node);
    const onclick = this.page.onBoard(() => (inLine && !game.view.line_is_main ? game.seek(ply) : game.goTo(node)));
    const kind = ["move", !isMain && "aside", isMistake && "mistaken"].filter(Boolean).join(" ");
    const current = inLine && ply === game.view.ply ? "true" : null;
    return html(
      "button",
      { class: kind, onclick, tabindex, "aria-current": current, title: isMistake ? "A mistake" : null },
      html("small", {}, `${ply} `),
      move,
      isMistake && "?",
      outcomes.length && html("small", {}, ` ${outcomes.join(" ")}`),
    );
  }

  #pager(text, first, backwards) {
    const onclick = async () => {
      const { view } = this.page.game, list = byId("moves");
      const page = await get(`games/${view.id}/moves?first=${first}&count=${PAGE}`).catch(showError);
      if (!page || this.page.closed) return;
      this.#browsed = { view, moves: page.moves };
      this.draw();
      list.scrollTop = backwards ? list.scrollHeight : 0;
    };
    return html("button", { class: "pager", onclick }, text);
  }

  #deleteLine() {
    const node = this.#sideNode;
    if (confirm("Delete this side line, and the lines that leave it? This cannot be undone.")) this.page.game.deleteLine(node);
  }

  // The window may show few of them.
  async #listLines() {
    const { game } = this.page, { id, revision } = game.view, list = byId("line-list");
    if (!byId("lines").open || game.playing || revision === this.#listedRevision) return;
    this.#listedRevision = revision;
    const lines = await get(`games/${id}/lines`).catch(showError);
    if (!lines || this.page.closed || revision !== this.#listedRevision) return;
    const focused = [...list.children].indexOf(document.activeElement);
    fill(list, lines.map(({ node, ply, move, length }) => html(
      "button",
      { class: "entry", onclick: this.page.onBoard(() => game.goTo(node)) },
      `Move ${number(ply)}: ${move} `,
      html("span", { class: "quiet" }, plural(length, "move")),
    )));
    list.children[focused]?.focus({ preventScroll: true });
  }
}
