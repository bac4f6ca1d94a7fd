// The table of an evaluation's or a match's games: sorted, filtered by agent, and a page at a time.

import { get } from "./api.js";
import { enable, fill, html, number, onPress, plural } from "./dom.js";

const PAGE = 50;
const queries = new Map(); // By run and edition, so that the table is as it was left after a replay.

export class RunGames {
  #asked = null;
  #page = null;

  // `onQuery` should lead to `follow`. `onReplay` gets a game's index and the edition that it is of.
  constructor({ key, edition, kind }, onQuery, onReplay) {
    const name = `${key} ${edition}`, scored = kind === "evaluation";
    if (!queries.has(name)) queries.set(name, { first: 0, sort: "index", descending: false, agent: "" });
    Object.assign(this, { query: queries.get(name), onQuery, onReplay });
    this.total = html("p", { id: "total" });
    this.agent = html("select", { onchange: () => this.#ask({ agent: this.agent.value, first: 0 }) });
    this.filter = html("label", {}, "Agent", this.agent);
    this.best = html("button", { class: "main", onclick: () => this.#replay(this.#page.best) });
    this.headings = [
      this.#heading("Game", "index"),
      html("th", { scope: "col" }, scored ? "Agent" : "Players"),
      scored ? this.#heading("Score", "score") : html("th", { scope: "col" }, "Result"),
      this.#heading("Moves", "moves", "number"),
    ];
    this.rows = html("tbody", {});
    this.table = html("table", { "aria-label": "Games" }, html("thead", {}, html("tr", {}, this.headings)), this.rows);
    const controls = html("div", { class: "row" }, this.total, this.filter, this.best);
    this.element = html("div", { class: "run-games" }, controls, this.#pager(), this.table);
  }

  // It asks only if the run or the query has changed.
  async follow({ key, stamp }) {
    const { agent, ...rest } = this.query, path = `runs/${key}/games?${new URLSearchParams(agent ? this.query : rest)}`;
    if (this.#asked === `${stamp} ${path}`) return;
    const page = await get(path);
    this.#asked = `${stamp} ${path}`;
    // Resuming a run can take games out of it.
    if (page.total && !page.games.length) return this.#ask({ first: 0 });
    this.#page = page;
    this.#drawControls(page);
    this.#drawRows(page.games);
  }

  #ask(change) {
    Object.assign(this.query, change);
    this.onQuery();
  }

  #replay(game) {
    this.onReplay(game.index, this.#page.edition);
  }

  // The first press on Score or Moves puts the largest first.
  #heading(title, sort, kind = null) {
    const onclick = () => this.#ask({ sort, first: 0, descending: sort === this.query.sort ? !this.query.descending : sort !== "index" });
    return html("th", { scope: "col", class: kind, "data-sort": sort }, html("button", { onclick }, title));
  }

  #pager() {
    [this.previous, this.next] = ["Previous", "Next"].map((title) => html("button", {}, title));
    onPress(this.previous, () => this.#ask({ first: Math.max(this.query.first - PAGE, 0) }));
    onPress(this.next, () => this.#turnTo(this.query.first / PAGE + 2));
    this.pageNumber = html("input", { type: "number", min: 1, onchange: () => this.#turnTo(Math.round(this.pageNumber.value)) });
    this.pageCount = html("span", {});
    return (this.pager = html("div", { class: "row pager" }, this.previous, html("label", {}, "Page", this.pageNumber), this.pageCount, this.next));
  }

  #turnTo(wanted) {
    const page = Math.max(Math.min(wanted, Math.ceil(this.#page.total / PAGE)), 1);
    this.pageNumber.value = page;
    this.#ask({ first: (page - 1) * PAGE });
  }

  #drawControls({ total, missing, agents, best, more }) {
    const { first, sort, descending, agent } = this.query, pages = Math.ceil(total / PAGE);
    this.total.textContent = missing ? `${number(total)} of ${plural(total + missing, "game")}` : plural(total, "game");
    if (this.agent.length !== agents.length + 1) {
      fill(this.agent, html("option", { value: "" }, "All"), agents.map((label) => html("option", { value: label }, label)));
      this.agent.value = agent;
    }
    this.filter.hidden = agents.length < 2;
    this.best.hidden = !best;
    if (best) this.best.textContent = `Best game: ${number(best.score)}`;
    for (const heading of this.headings) heading.ariaSort = heading.dataset.sort === sort ? (descending ? "descending" : "ascending") : null;
    this.table.hidden = !total;
    this.pager.hidden = pages < 2;
    enable(this.previous, first > 0);
    enable(this.next, more);
    this.pageNumber.max = pages;
    if (document.activeElement !== this.pageNumber) this.pageNumber.value = first / PAGE + 1;
    this.pageCount.textContent = `of ${number(pages)}`;
  }

  // While a run grows, rows that are as they were stay, and so does the focus.
  #drawRows(games) {
    const old = new Map([...this.rows.children].map((row) => [row.dataset.game, row])), focused = document.activeElement;
    const rows = games.map((game) => old.get(JSON.stringify(game)) ?? html(
      "tr",
      { "data-game": JSON.stringify(game) },
      html("td", {}, html("button", { title: "Replay it", onclick: () => this.#replay(game) }, `Game ${game.number}`)),
      html("td", {}, game.players.join(" against ")),
      html("td", {}, game.result),
      html("td", { class: "number" }, number(game.moves)),
    ));
    if (rows.length === this.rows.children.length && rows.every((row, place) => row === this.rows.children[place])) return;
    fill(this.rows, rows);
    if (this.rows.contains(focused)) focused.focus({ preventScroll: true });
  }
}
