// A board brings its own styles, so that a new game changes no file of the page.

import { html } from "../dom.js";

// Resolves once they apply, so that no board is seen without them.
export function useStylesheet(name) {
  return new Promise((onload) => {
    const href = new URL(name, import.meta.url);
    document.head.append(html("link", { rel: "stylesheet", href, onload, onerror: onload }));
  });
}
