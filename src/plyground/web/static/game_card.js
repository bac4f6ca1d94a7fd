// The cards of the game as a whole: its rules, saving it, and opening another.

import { getText } from "./api.js";
import { byId, html, onPress, showError, showFault } from "./dom.js";
import { listKeys } from "./keys.js";
import { LoadDialog } from "./load_dialog.js";

const NO_RULES = "This game does not describe itself. In a game of your own, the docstring of its class is shown here.";

export class GameCard {
  constructor(page) {
    const { entry, game: { view } } = (this.page = page);
    this.dialog = new LoadDialog(entry, page.openGame);
    onPress(byId("new"), ({ detail }) => detail === 2 || this.#start());
    onPress(byId("edit"), () => page.edit(view.assist));
    onPress(byId("assist"), () => page.edit(true));
    onPress(byId("save"), () => this.#save().catch(showError));
    onPress(byId("to-rules"), () => byId("rules").focus());
    onPress(byId("load"), () => this.dialog.open());
    byId("start").onsubmit = (event) => (event.preventDefault(), this.#start());
    byId("start").reset(); // A seed that was typed is for one game.
    byId("sizing").hidden = !entry.sized;
    byId("size").placeholder = view.size ?? "";
    byId("assist").hidden = !entry.assists;
    const seed = view.assist ? "Assisting a game played elsewhere." : `This game's seed is ${view.seed}.`;
    const hasOptions = view.rules !== entry.name && view.rules !== `${entry.name}:size=${view.size}`;
    byId("about").textContent = hasOptions ? `${seed} Its rules are ${view.rules}.` : seed;
    byId("rules-text").textContent = entry.about || NO_RULES;
    byId("notation").textContent = entry.notation;
  }

  // A user's board learns its keys from the positions that it is shown.
  draw() {
    const { board } = this.page;
    if (this.listedKeys !== (this.listedKeys = JSON.stringify([board.keys, board.movesByArrows]))) listKeys(board);
  }

  close() {
    this.dialog.close();
  }

  #start() {
    const { entry, game: { view } } = this.page, seed = byId("seed").value.trim();
    if (!/^\d{0,15}$/.test(seed)) return showFault("A seed is a whole number of up to 15 digits.");
    const size = entry.sized ? byId("size").value.trim() || view.size : null;
    this.page.newGame({ seed: seed ? Number(seed) : null, size }).catch(showError);
  }

  async #save() {
    const { entry, game } = this.page;
    await game.settled();
    const href = URL.createObjectURL(new Blob([await getText(`games/${game.view.id}/record`)]));
    html("a", { href, download: `${entry.title.toLowerCase()}.json` }).click();
    URL.revokeObjectURL(href);
  }
}
