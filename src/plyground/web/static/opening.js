// Starting a game, and finding the one that a tab of the page leads to.

import { get, post } from "./api.js";
import { tabStorage } from "./storage.js";

// Replays, edited positions and assisted games leave the choice of players for new games as it was.
export function rememberSettings(view, { players, adviser, always, speed }) {
  if (view.origin === "new") tabStorage.write(`settings.${view.game}`, { players, adviser, always, speed });
}

export function rememberGame(view) {
  if (view.origin !== "replay") tabStorage.write(`game.${view.game}`, view.id);
}

export function startGame(entry, options = {}) {
  const settings = tabStorage.read(`settings.${entry.name}`) ?? {};
  return post("games", { game: entry.name, settings, ...options });
}

// Of that entry of the menu, or without one, of any. If there is none, a new game.
export async function latestGame(menu, entry) {
  const recent = await get("recent");
  const own = entry ? recent.filter(({ game, origin }) => game === entry.name && origin !== "replay") : recent;
  const id = entry && tabStorage.read(`game.${entry.name}`);
  const latest = own.find((game) => game.id === id) ?? own[0];
  return latest ? get(`games/${latest.id}`) : startGame(entry || menu[0]);
}
