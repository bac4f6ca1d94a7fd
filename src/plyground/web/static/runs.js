// The page of runs. It asks what is on the disk every two seconds, and shows only that.

import { get, post } from "./api.js";
import { chart } from "./chart.js";
import { fill, html, plural } from "./dom.js";
import { RunGames } from "./run_games.js";

const REFRESH_MS = 2000;
const KINDS_WITH_GAMES = ["evaluation", "match"];
const BUDGETS = { games: "game", moves: "move", seconds: "second" };
const address = (run) => `#/runs/${run.key}`;

// `key` names the run to show, or else the first is. Returns the function that leaves the page.
export function showRuns(element, key, openGame) {
  const page = new RunsPage(key, openGame);
  fill(element, page.list, page.detail);
  page.follow();
  return () => page.leave();
}

class RunsPage {
  #run = null; // As it was last seen.
  #listed = null;
  #drawnStamp = null;
  #games = null;
  #refusal = null; // Of the last game that was pressed.
  #refreshes = Promise.resolve();
  #timer = 0;
  #left = false;

  constructor(key, openGame) {
    Object.assign(this, { key, openGame, chosen: Boolean(key) });
    this.links = html("div", { class: "run-links" });
    this.list = html("section", { class: "card", "aria-label": "Runs" }, html("h2", {}, "Runs"), this.links);
    this.name = html("h3", { tabindex: -1 });
    this.summary = html("span", {});
    this.report = html("a", { target: "_blank", hidden: "" }, "Open its report");
    this.problem = html("p", { class: "problem", role: "alert", hidden: "" });
    this.body = html("div", { class: "run-body" });
    const about = html("p", {}, this.summary, " ", this.report);
    this.detail = html("section", { id: "run", class: "card" }, this.name, about, this.problem, this.body);
  }

  async follow() {
    await this.#refresh();
    if (!this.#left) this.#timer = setTimeout(() => this.follow(), REFRESH_MS);
  }

  leave() {
    this.#left = true;
    clearTimeout(this.#timer);
  }

  // One at a time, so that an old answer never replaces a newer one. A failure is shown until a refresh succeeds.
  #refresh(read = () => this.#read()) {
    const settle = () => read().then(() => this.#complain(this.#refusal?.message), (fault) => this.#complain(fault.message));
    return (this.#refreshes = this.#refreshes.then(settle));
  }

  async #read() {
    const runs = await get("runs");
    if (this.#left) return;
    if (!this.key && runs.length) {
      this.key = runs[0].key;
      history.replaceState(history.state, "", address(runs[0]));
    }
    const run = runs.find(({ key }) => key === this.key);
    this.#showList(runs);
    this.#showHeading(run);
    if (this.#refusal && !(this.#refusal.status === 400 || this.#refusal.status === 409)) this.#refusal = null;
    if (this.#refusal && run?.stamp !== this.#refusal.stamp && !run?.running) this.#refusal = null;
    if (run?.edition !== this.#run?.edition || !run) {
      this.#games = this.#drawnStamp = null;
      fill(this.body);
    }
    this.#run = run;
    if (run) await this.#showBody();
  }

  #showList(runs) {
    const rows = runs.map((run) => [address(run), run.name, `${run.kind}, ${run.game_name}${run.running ? ", running" : ""}`, run.key === this.key]);
    if (this.#listed === (this.#listed = JSON.stringify(rows))) return;
    const first = !this.links.firstChild, focused = this.links.contains(document.activeElement) && document.activeElement.hash;
    const links = rows.map(([href, name, about, current]) => html(
      "a",
      { class: "run", href, "aria-current": current ? "page" : null },
      html("p", {}, name),
      html("p", { class: "quiet" }, about),
    ));
    fill(this.links, links.length ? links : html("p", { class: "quiet" }, "None yet."));
    links.find((link) => link.hash === focused)?.focus({ preventScroll: true });
    if (first) this.links.scrollTop = (this.links.querySelector("[aria-current]")?.offsetTop ?? 0) - this.links.clientHeight / 3;
  }

  #showHeading(run) {
    const write = (element, text) => element.textContent === text || (element.textContent = text);
    this.report.hidden = !run;
    if (run) {
      write(this.name, run.name);
      write(this.summary, `${run.game_name}: ${run.title}.${run.running ? " It is still running." : ""}`);
      this.report.href = run.report;
    } else if (this.key) {
      write(this.name, this.name.textContent || "No such run");
      write(this.summary, "This run is not in the folder. It has been deleted or moved.");
    } else {
      write(this.summary, "A run is the folder that eval, match, train or tune writes. Make one with --out runs/NAME, and it appears here. For runs in another folder, use: plyground serve --runs DIR");
    }
    // The link that was pressed has been drawn anew, and on a phone the run lies below the list.
    if (this.chosen) this.name.focus();
    this.chosen = false;
  }

  async #showBody() {
    const run = this.#run;
    if (!KINDS_WITH_GAMES.includes(run.kind)) {
      if (run.stamp !== this.#drawnStamp) showCurves(this.body, await get(`runs/${run.key}`));
      this.#drawnStamp = run.stamp;
      return;
    }
    const onQuery = () => ((this.#refusal = null), this.#refresh(async () => this.#run && this.#showBody()));
    const games = (this.#games ??= new RunGames(run, onQuery, (index, edition) => this.#replay(index, edition)));
    await games.follow(run);
    if (!games.element.isConnected) fill(this.body, games.element);
  }

  // `edition` is that of the row that was pressed, so a row of an overwritten run opens no other game.
  async #replay(index, edition) {
    this.#refusal = null;
    try {
      const view = await post(`runs/${this.key}/games/${index}?edition=${edition}`);
      if (!this.#left) this.openGame(view);
    } catch ({ message, status }) {
      await this.#refresh();
      if (!this.#run) return;
      this.#refusal = { message, status, stamp: this.#run.stamp };
      this.#complain(message);
      this.problem.scrollIntoView({ block: "nearest" });
    }
  }

  #complain(message = "") {
    if (this.problem.textContent !== message) this.problem.textContent = message;
    this.problem.hidden = !message;
  }
}

function showCurves(body, { curves, latest, findings }) {
  const spent = Object.keys(BUDGETS).filter((key) => key in latest).map((key) => plural(Math.round(latest[key]), BUDGETS[key]));
  fill(
    body,
    spent.length && html("p", { id: "budget", class: "quiet" }, `${spent.join(", ")}.`),
    findings.length && html("p", { id: "findings" }, findings.join(" ")),
    curves.length ? html("div", { class: "charts" }, curves.map(chart)) : html("p", {}, "It has no curve yet."),
  );
}
