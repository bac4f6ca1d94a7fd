// The tabs, the theme, the token, and which page is shown.
//
// #/game/ID is one game, #/play/NAME leads to the latest game of that name, and #/runs has the runs.

import { get, offerToken } from "./api.js";
import { byId, fill, html, showFault } from "./dom.js";
import { latestGame } from "./opening.js";
import { prepareGamePage } from "./play.js";
import { showRuns } from "./runs.js";
import { browserStorage } from "./storage.js";

let menu = null, leave = () => {}, visits = 0;

// `arrival` may hold the `view` of the game that the address names, a `notice`, and `wantsHint`.
async function route(arrival = {}) {
  const visit = ++visits, [, page, key] = location.hash.split("/");
  leave();
  leave = () => {};
  try {
    menu ??= await get("menu");
    const show = page === "runs" ? () => showRunsPage(key) : await prepareGame(page, key, arrival);
    if (visit === visits) leave = show();
  } catch (error) {
    if (visit !== visits || error.status === 401) return;
    byId("missing-why").textContent = error.message;
    showMain("missing");
  }
}

async function prepareGame(page, key, arrival) {
  const asked = page === "play" && menu.find(({ name }) => encodeURIComponent(name) === key);
  const byAddress = () => (page === "game" ? get(`games/${encodeURIComponent(key)}`) : latestGame(menu, asked));
  const view = arrival.view ?? (await byAddress());
  const find = () => menu.find(({ name }) => name === view.game);
  if (!find()) menu = await get("menu"); // The server was started again, with more games.
  const entry = find(), show = await prepareGamePage(entry, view, openGame);
  return () => {
    history.replaceState(null, "", `#/game/${view.id}`);
    showMain("play", entry.title, entry);
    return show(arrival);
  };
}

function showRunsPage(key) {
  fill(byId("runs"));
  showMain("runs", "Runs");
  return showRuns(byId("runs"), key, openGame);
}

// The browser's Back button returns to the game that was open.
function openGame(view, arrival = {}) {
  history.pushState(null, "", `#/game/${view.id}`);
  return route({ ...arrival, view });
}

function showMain(id, title, entry) {
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== id;
  document.title = title ? `${title} - Plyground` : "Plyground";
  const tab = (href, text, current) => html("a", { href, "aria-current": current ? "page" : null }, text);
  const tabs = menu?.map((each) => tab(`#/play/${encodeURIComponent(each.name)}`, each.title, each === entry));
  fill(byId("tabs"), menu && [tabs, tab("#/runs", "Runs", id === "runs")]);
}

function lock() {
  visits++;
  leave();
  [leave, menu] = [() => {}, null];
  showMain("locked");
}

async function unlock(token) {
  let fault = "";
  try {
    if (!(await offerToken(token))) fault = "That is not this server's token.";
  } catch (error) {
    fault = error.message;
  }
  byId("token-fault").textContent = fault;
  return !fault;
}

function setTheme(theme) {
  const dark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  if (theme) browserStorage.write("theme", (document.documentElement.dataset.theme = theme));
  byId("theme").textContent = dark ? "Light" : "Dark";
  byId("theme").onclick = () => setTheme(dark ? "light" : "dark");
}

const tokenIn = (address) => new URLSearchParams(address.match(/\?[^#\s]*/)?.[0]).get("token");

setTheme(browserStorage.read("theme"));
for (const kind of ["pointerdown", "keydown"]) {
  addEventListener(kind, ({ target }) => target === byId("fault") || showFault(null), true);
}
addEventListener("unauthorized", lock);
byId("retry").onclick = () => route();
byId("unlock").onsubmit = async (event) => {
  event.preventDefault();
  const typed = byId("token").value.trim();
  if (!(await unlock(tokenIn(typed) ?? typed))) return;
  byId("token").value = "";
  route();
};

const token = tokenIn(location.search);
if (token) {
  history.replaceState(null, "", location.pathname + location.hash); // So that no copied link holds it.
  await unlock(token);
}
onhashchange = () => route();
route();
