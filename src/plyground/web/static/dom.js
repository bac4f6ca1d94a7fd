// Building elements. Text only ever becomes a text node, so no name can turn into markup.

export const byId = (id) => document.getElementById(id);
export const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 4 });

export function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(Boolean));
}

// A button that is truly disabled would lose the keyboard's focus.
export function enable(button, enabled) {
  button.setAttribute("aria-disabled", !enabled);
}

export function onPress(button, action) {
  button.onclick = () => button.getAttribute("aria-disabled") === "true" || action();
}

export function showFault(message) {
  byId("fault").textContent = message ?? "";
  byId("fault").hidden = !message;
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value != null) element.setAttribute(name, value);
  }
  fill(element, ...children);
  return element;
}
