// The card of recent games: those that the server keeps, of the game that is open.

import { get, remove } from "./api.js";
import { byId, fill, html, number, plural, showError } from "./dom.js";

const REST_MS = 1000;
const ORIGINS = { position: "Edited position", loaded: "Loaded", replay: "Replay" };

export class RecentGames {
  #timer = null;
  #view;
  #drawn = null;

  constructor(page) {
    this.page = page;
    this.#view = page.game.view;
    fill(byId("recent"));
    this.refresh();
  }

  close() {
    clearTimeout(this.#timer);
  }

  // The open game's own row follows when play rests.
  draw() {
    if (this.#view === (this.#view = this.page.game.view)) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.refresh(), REST_MS);
  }

  async refresh() {
    const { entry, game } = this.page, list = byId("recent");
    const recent = await get("recent").catch(() => null);
    if (!recent || this.page.closed) return;
    const isWorthListing = (each) => each.id === game.view.id || each.length || each.side_lines || each.origin !== "new";
    const games = recent.filter((each) => each.game === entry.name && isWorthListing(each));
    if (this.#drawn === (this.#drawn = JSON.stringify(games))) return;
    const focused = list.contains(document.activeElement) && document.activeElement.closest("li").dataset.id;
    fill(list, games.map((each) => this.#row(each)));
    const rows = [...list.children];
    if (focused) (rows.find((row) => row.dataset.id === focused) ?? rows[0])?.firstChild.focus({ preventScroll: true });
  }

  #row({ id, assist, origin, source, players, length, side_lines, status, score, updated }) {
    const isOpen = id === this.page.game.view.id;
    const title = players.filter(Boolean).join(" against ") || source || (length ? "Game" : "No moves yet");
    const kind = assist ? "Assisted" : ORIGINS[origin];
    const facts = [
      [kind, source !== title && source].filter(Boolean).join(": "),
      length && plural(length, "move"),
      side_lines && plural(side_lines, "side line"),
      typeof score === "number" && `Score ${number(score)}`,
      status.split(". ")[0].replace(/\.$/, ""),
      timeText(updated),
    ];
    const link = html(
      "a",
      { class: "entry", href: `#/game/${id}`, "aria-current": isOpen ? "true" : null },
      html("span", {}, title),
      html("span", { class: "quiet" }, ` ${facts.filter(Boolean).join(" \u00b7 ")}`),
    );
    const label = "Delete this game", onclick = () => this.#delete(id, title);
    return html("li", { "data-id": id }, link, !isOpen && html("button", { onclick, "aria-label": label, title: label }, "\u00d7"));
  }

  async #delete(id, title) {
    if (!confirm(`Delete the game "${title}"? This cannot be undone.`)) return;
    await remove(`games/${id}`).catch(showError);
    this.refresh();
  }
}

function timeText(seconds) {
  const time = new Date(1000 * seconds), isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString(undefined, isToday ? { timeStyle: "short" } : { dateStyle: "medium" });
}
