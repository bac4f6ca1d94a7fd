// The page of runs: learning curves that follow a run as it trains, games to replay, and reports.

import { get, post } from "./api.js";
import { chart } from "./chart.js";
import { byId, fill, html, number, showFault } from "./dom.js";

const REFRESH_MS = 2000, PAGE = 50;
const tell = (fault) => showFault(fault.message);

// Returns the function that leaves the page.
export function showRuns(wanted, replay) {
  const list = html("section", { class: "card" }), detail = html("section", { class: "card" });
  const body = html("div", {});
  let timer, left = false, listed = null, shown = null;

  async function refresh() {
    const runs = await get("runs"), run = runs.find(({ key }) => key === wanted) ?? runs[0];
    if (left) return;
    if (listed !== (listed = JSON.stringify(runs))) fill(list, html("h2", {}, "Runs"), runs.map((each) => link(each, run)));
    if (!run) fill(detail, html("p", {}, "There are no runs here. Make one with --out runs/NAME, or name their folder: plyground serve --runs DIR"));
    else if (run.key !== shown) {
      const report = html("a", { href: `api/runs/${run.key}/report`, target: "_blank" }, "Open its report");
      fill(detail, html("h3", {}, run.name), html("p", {}, `${run.game}: ${run.title}. `, report), body);
      shown = wanted = run.key;
      if (run.kind !== "training") await showGames(body, run.key, 0, replay);
    }
    if (run?.kind === "training") showCurves(body, await get(`runs/${run.key}`));
  }

  const follow = () => refresh().catch(tell).then(() => left || (timer = setTimeout(follow, REFRESH_MS)));
  fill(byId("runs"), list, detail);
  byId("runs").hidden = false;
  follow();
  return () => {
    left = true;
    clearTimeout(timer);
  };
}

function link(run, current) {
  const attributes = { class: "run", href: `#/runs/${run.key}`, "aria-current": run === current ? "page" : null };
  return html("a", attributes, html("p", {}, run.name), html("p", { class: "quiet" }, `${run.kind}, ${run.game}`));
}

function showCurves(body, { curves, latest: { games = 0, moves = 0, seconds = 0 } }) {
  const budget = `${number(games)} games, ${number(moves)} moves, ${number(Math.round(seconds))} seconds.`;
  fill(body, html("p", { id: "budget", class: "quiet" }, budget), html("div", { class: "charts" }, curves.map(chart)));
}

async function showGames(body, key, first, replay) {
  const { games, more } = await get(`runs/${key}/games?first=${first}`);
  const turn = (title, to) => html("button", { onclick: () => showGames(body, key, to, replay).catch(tell) }, title);
  const row = (game) => html(
    "tr",
    {},
    html("td", {}, html("button", { onclick: () => post(`runs/${key}/games/${game.index}`).then(replay, tell) }, `Game ${game.number}`)),
    [game.players.join(" against "), game.result].map((text) => html("td", {}, text)),
    html("td", { class: "number" }, number(game.moves)),
  );
  const headings = ["Replay", "Players", "Result", "Moves"].map((text, place) => html("th", { class: place === 3 ? "number" : null }, text));
  const place = html("input", { type: "number", min: 0, max: 10 ** 8, value: first, required: "" });
  const onsubmit = (event) => (event.preventDefault(), showGames(body, key, place.valueAsNumber, replay).catch(tell));
  fill(
    body,
    (first || more) && html(
      "div",
      { class: "row" },
      first && turn("Earlier", Math.max(first - PAGE, 0)),
      more && turn("Later", first + PAGE),
      html("form", { class: "row", onsubmit }, html("label", {}, "Skip", place), html("button", {}, "Go")),
    ),
    html("table", {}, html("tr", {}, headings), games.map(row)),
  );
}
