// The tabs, the theme, and which page is shown.

import { get } from "./api.js";
import { byId, fill, html, showFault } from "./dom.js";
import { showGame } from "./play.js";
import { showRuns } from "./runs.js";

const address = (name) => `#/play/${encodeURIComponent(name)}`;
let leave = () => {}, replayed = null, visit = 0;

function replay(view) {
  replayed = view;
  location.hash = address(view.game);
}

async function route() {
  const thisVisit = ++visit, menu = await get("menu");
  if (thisVisit !== visit) return;
  const [, page, key] = location.hash.split("/");
  const entry = page === "runs" ? null : menu.find((e) => address(e.name) === location.hash) ?? menu[0];
  const tab = (href, title, current) => html("a", { href, "aria-current": current ? "page" : null }, title);
  fill(
    byId("tabs"),
    menu.map((each) => tab(address(each.name), each.title, each === entry)),
    tab("#/runs", "Runs", !entry),
  );
  leave();
  byId("play").hidden = byId("runs").hidden = true;
  leave = entry ? showGame(entry, replayed) : showRuns(key, replay);
  replayed = null;
}

function setTheme(theme) {
  const dark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  if (theme) localStorage.setItem("plyground-theme", (document.documentElement.dataset.theme = theme));
  byId("theme").textContent = dark ? "Light" : "Dark";
  byId("theme").onclick = () => setTheme(dark ? "light" : "dark");
}

setTheme(localStorage.getItem("plyground-theme"));
for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => showFault(null), true);
onhashchange = () => route().catch((fault) => showFault(fault.message));
onhashchange();
