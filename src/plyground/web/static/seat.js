// Choosing who plays a side or gives hints: an agent, and the options that it takes.

import { fill, html } from "./dom.js";

const PERSON = "", LEVELS = ["1", "2", "3", "4", "5", "6", "7", "8"];
const FIELDS = {
  depth: { title: "Depth", min: 1, max: 12, step: 1 },
  time: { title: "Seconds", min: 0.001, max: 10, step: "any" },
};
const option = (value, text, title) => html("option", { value, title }, text);

export class Seat {
  #shown = undefined;
  #agents = null;

  constructor(title, mayBePerson, onChoose) {
    Object.assign(this, { mayBePerson, onChoose });
    this.who = html("select", { onchange: () => onChoose(this.who.value === PERSON ? null : { name: this.who.value }) });
    this.options = html("div", { class: "row" });
    const name = html("label", {}, html("span", {}, title), this.who);
    this.element = html("div", { class: "seat row", role: "group", "aria-label": title }, name, this.options);
  }

  show(choice, agents) {
    if (choice === this.#shown && agents === this.#agents) return;
    if (agents !== this.#agents) {
      const offers = agents.map(({ name, summary }) => option(name, name, summary));
      fill(this.who, this.mayBePerson && option(PERSON, "Human"), offers);
    }
    const sameAgent = this.#shown !== undefined && choice?.name === this.#shown?.name;
    const agent = agents.find(({ name }) => name === choice?.name), names = agent?.options ?? [];
    [this.#shown, this.#agents] = [choice, agents];
    Object.assign(this.who, { value: choice?.name ?? PERSON, title: agent?.summary ?? "" });
    // A level sets its own search.
    if (!sameAgent) fill(this.options, names.includes("level") ? this.#level() : names.map((name) => this.#field(name)));
    for (const input of this.options.querySelectorAll("[name]")) input.value = choice[input.name] ?? "";
  }

  #level() {
    const choices = [...LEVELS.map((level) => option(level, level)), option("", "Full")];
    return html("label", {}, "Level", html("select", { name: "level", onchange: () => this.#read() }, choices));
  }

  #field(name) {
    const { title, ...limits } = FIELDS[name];
    const attributes = { name, type: "number", placeholder: "auto", ...limits, onchange: () => this.#read() };
    return html("label", {}, title, html("input", attributes));
  }

  #read() {
    const choice = { name: this.who.value };
    for (const input of this.options.querySelectorAll("[name]")) {
      if (!input.reportValidity()) return;
      if (input.value) choice[input.name] = Number(input.value);
    }
    this.onChoose(choice);
  }
}
