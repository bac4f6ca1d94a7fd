// Building elements. Text only ever becomes a text node, so no name can turn into markup.

export const byId = (id) => document.getElementById(id);
export const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 4 });
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

// A screen reader would read a live region again if it were given the same text.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// A button that is truly disabled would lose the keyboard's focus.
export function enable(button, enabled) {
  button.setAttribute("aria-disabled", !enabled);
}

export function onPress(button, action) {
  button.onclick = (event) => void (button.getAttribute("aria-disabled") === "true" || action(event));
}

export function showFault(message) {
  setText(byId("fault"), message ?? "");
  byId("fault").hidden = !message;
}

// Without a token the whole page says so.
export const showError = (error) => showFault(error.status === 401 ? null : error.message);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value != null) element.setAttribute(name, value);
  }
  fill(element, ...children);
  return element;
}
