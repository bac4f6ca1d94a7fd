// The card of a review: its progress, the game's value move by move, and the mistakes.

import { expectedLine } from "./analysis.js";
import { get, post, remove } from "./api.js";
import { byId, enable, fill, html, number, onPress, plural, setText, showError } from "./dom.js";
import { ValueGraph } from "./value_graph.js";

const POLL_MS = 400;
const OFFER = "The agent that gives hints judges every move, and finds the mistakes.";

export class ReviewCard {
  mistakes = new Map(); // By the node that each led to.
  #review = null;
  #graph = null;
  #chosen = null;
  #timer = null;
  #asked = 0;

  constructor(page) {
    this.page = page;
    this.path = `games/${page.game.view.id}/review`;
    onPress(byId("start-review"), ({ detail }) => detail === 2 || (this.#review?.running ? this.#stop() : this.#start()));
    byId("threshold").value = "";
    this.#take(null);
    this.#follow(() => get(this.path));
  }

  close() {
    this.#asked++;
    clearTimeout(this.#timer);
  }

  // In the position before a mistake, the board marks it and the better move.
  hintHere() {
    const mistake = this.#mistakeHere();
    if (!mistake) return null;
    const mark = (move, text, line) => ({ move, text, line, value: null, reason: "", cells: [], chance: null });
    const moves = [mark(mistake.better, mistake.better_text, mistake.line), mark(mistake.move, `${mistake.text}?`, [])];
    return { best: mistake.better, moves };
  }

  mistakeText() {
    const mistake = this.#mistakeHere() ?? this.mistakes.get(this.page.game.view.node);
    return mistake ? `Move ${number(mistake.ply)}, ${mistake.move}, ${costText(mistake)}. Better was ${mistake.better}.` : "";
  }

  draw() {
    const { view } = this.page.game, review = this.#review, running = Boolean(review?.running);
    setText(byId("start-review"), running ? "Stop" : review ? "Review again" : "Review the game");
    enable(byId("start-review"), running || view.length > 0);
    Object.assign(byId("progress"), { hidden: !running, max: review?.total || 1, value: review?.done ?? 0 });
    byId("thresholding").hidden = running || !review;
    setText(byId("review-summary"), review ? this.#summary() : OFFER);
    byId("review-summary").className = review?.error ? "alarm" : "quiet";
    byId("review-summary").ariaLive = running ? "off" : "polite";
    this.#graph?.show(view);
    this.#choose(this.#mistakeHere() ?? this.mistakes.get(view.node) ?? this.#chosen);
  }

  #mistakeHere() {
    const { node } = this.page.game.view;
    return this.#review?.mistakes.find(({ before }) => before === node);
  }

  #summary() {
    const { agent, running, done, total, error, mistakes, mistake_count: count } = this.#review;
    if (error) return error;
    if (running) return `${number(done)} of ${plural(total, "position")} judged.`;
    const listed = count > mistakes.length ? ` The ${number(mistakes.length)} costliest are listed.` : "";
    return `${count ? plural(count, "mistake") : "No mistake"} in ${plural(total - 1, "move")}, judged by ${agent}.${listed}`;
  }

  async #start() {
    const { game } = this.page, threshold = byId("threshold");
    if (!threshold.reportValidity()) return;
    await game.settled();
    const query = threshold.value ? `?threshold=${threshold.valueAsNumber}` : "";
    this.#follow(() => post(this.path + query, game.settings.adviser));
  }

  #stop() {
    this.#follow(() => remove(this.path));
  }

  async #follow(ask) {
    const asked = ++this.#asked;
    clearTimeout(this.#timer);
    const review = await ask().catch((error) => (asked === this.#asked && showError(error), null));
    if (asked !== this.#asked) return;
    this.#take(review);
    this.page.draw();
    if (review?.running) this.#timer = setTimeout(() => this.#follow(() => get(this.path)), POLL_MS);
    else if (review && byId("review").contains(document.activeElement)) byId("review").scrollIntoView({ block: "nearest" });
  }

  #take(review) {
    const { entry, game } = this.page, mistakes = review?.mistakes ?? [];
    const goTo = (node) => (game.goTo(node), this.page.revealBoard());
    [this.#review, this.#chosen] = [review, null];
    if (mistakes.length || this.mistakes.size) this.mistakes = new Map(mistakes.map((mistake) => [mistake.node, mistake]));
    this.#graph = review?.values.length > 1 ? new ValueGraph(entry, review, goTo) : null;
    fill(byId("graph"), this.#graph?.element);
    fill(byId("mistake"));
    fill(byId("mistakes"), mistakes.map((mistake) => html(
      "button",
      { class: "entry", onclick: () => goTo(mistake.before) },
      html("small", {}, `${mistake.ply} `),
      html("b", { class: "alarm" }, `${mistake.move}? `),
      entry.players.length > 1 && `${entry.players[mistake.player - 1]} `,
      html("span", { class: "quiet" }, mistake.cost_text && `lost ${mistake.cost_text}`),
    )));
  }

  // It stays while its better line is looked through.
  #choose(mistake) {
    if (mistake === this.#chosen) return;
    this.#chosen = mistake;
    const list = byId("mistakes"), button = list.children[this.#review.mistakes.indexOf(mistake)];
    for (const each of list.children) each.ariaCurrent = each === button ? "true" : null;
    if (!list.matches(":hover")) list.scrollTop = button.offsetTop - (list.clientHeight - button.offsetHeight) / 2;
    const worth = (text) => text && ` (${text})`;
    fill(
      byId("mistake"),
      html("p", {}, `Played: ${mistake.move}${worth(mistake.text)}. Better: `, html("b", {}, mistake.better), `${worth(mistake.better_text)}.`),
      html("p", {}, "Try it: ", expectedLine(this.page, mistake.before, mistake.line)),
    );
  }
}

const costText = ({ cost_text: cost }) => (cost ? `lost ${cost}` : "was a mistake");
