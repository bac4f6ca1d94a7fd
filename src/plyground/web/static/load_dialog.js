// Loading a file or pasted text, and choosing among its games. The server reads it.

import { post } from "./api.js";
import { byId, fill, html, number, plural } from "./dom.js";

const MAX_FILE_MB = 16, PAGE = 50;

export class LoadDialog {
  #asked = 0;

  // `entry` is the game of moves that name none.
  constructor(entry, openGame) {
    Object.assign(this, { entry, openGame });
    byId("close-loading").onclick = () => this.close();
    byId("loading").onclose = () => this.#asked++;
    byId("file").onchange = () => this.#read(byId("file").files[0]);
    byId("file").onclick = () => (byId("file").value = ""); // So that a file that was mended can be chosen again.
    byId("load-form").onsubmit = (event) => {
      event.preventDefault();
      this.#read(byId("pasted").value.trim() ? null : byId("file").files[0]);
    };
  }

  open() {
    byId("load-form").reset();
    fill(byId("file-games"));
    this.#say("");
    byId("loading").showModal();
  }

  close() {
    byId("loading").close();
  }

  // Without a file, what was pasted.
  async #read(file) {
    const text = byId("pasted").value, game = this.entry.name;
    fill(byId("file-games"));
    if (!file && !text.trim()) return this.#say("Choose a file, or paste a game.", true);
    if ((file?.size ?? text.length) > MAX_FILE_MB * 2 ** 20) return this.#say(`A file may hold at most ${MAX_FILE_MB} MB.`, true);
    const data = file && (await base64Of(file));
    if (data === null && file) return this.#say(`${file.name} cannot be read.`, true);
    await this.#list(file ? { data, name: file.name, game } : { text, game }, 0);
  }

  async #list(upload, first) {
    const page = await this.#ask("records/games", { ...upload, first });
    if (page?.total === 1) return this.#open(upload, 0);
    if (!page) return;
    const last = first + page.games.length;
    const shown = page.total > PAGE ? ` These are ${number(first + 1)} to ${number(last)}.` : "";
    this.#say(`It holds ${plural(page.total, "game")}. Choose one.${shown}`);
    const turn = (text, to) => html("button", { type: "button", onclick: () => this.#list(upload, to) }, text);
    const entries = page.games.map((game) => html(
      "button",
      { type: "button", class: "entry", onclick: () => this.#open(upload, game.index) },
      html("b", {}, `Game ${game.number} `),
      game.players.filter(Boolean).join(" against "),
      html("span", { class: "quiet" }, ` ${plural(game.moves, "move")}. ${game.result}`),
    ));
    fill(
      byId("file-games"),
      html("div", { class: "scroll" }, entries),
      page.total > PAGE && html("div", { class: "row" }, first && turn("Earlier", first - PAGE), page.more && turn("Later", last)),
    );
    entries[0]?.focus();
  }

  async #open(upload, index) {
    const view = await this.#ask("records", { ...upload, index });
    if (view) this.openGame(view);
  }

  // Null if it was refused, or if the person has asked for something else since.
  async #ask(path, body) {
    const asked = ++this.#asked;
    this.#say("Reading...");
    try {
      const answer = await post(path, body);
      return asked === this.#asked ? answer : null;
    } catch (error) {
      if (asked === this.#asked) this.#say(error.message, true);
      return null;
    }
  }

  #say(text, isFault = false) {
    Object.assign(byId("load-status"), { textContent: text, className: isFault ? "alarm" : "" });
  }
}

// Its bytes go as they are, since a WTHOR file is not text. Null if it cannot be read.
function base64Of(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.split("base64,")[1] ?? (reader.error ? null : ""));
    reader.readAsDataURL(file);
  });
}
