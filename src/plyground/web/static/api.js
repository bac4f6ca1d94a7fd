// The JSON API. A refusal becomes an Error with the server's message and status.

import { browserStorage } from "./storage.js";

const NO_ANSWER = "The server does not answer. Your games are safe. Start it again with: plyground serve";
let token = browserStorage.read("token");

export const get = (path) => request("GET", path);
export const post = (path, body) => request("POST", path, body);
export const put = (path, body) => request("PUT", path, body);
export const remove = (path) => request("DELETE", path);

// Not through JSON.parse, which would round a large seed.
export const getText = async (path) => (await send("GET", path)).text();

// It reaches the server even if the tab is closing.
export function sendOnLeaving(method, path, body) {
  send(method, path, body, { keepalive: true }).catch(() => {});
}

// Whether the server takes it. Only then does it replace the one that is kept.
export async function offerToken(offered) {
  if (!/^[!-~]+$/.test(offered)) return false;
  const response = await respond("menu", offered, {});
  if (response.status === 401) return false;
  browserStorage.write("token", (token = offered));
  return true;
}

async function request(method, path, body) {
  const response = await send(method, path, body);
  return response.status === 204 ? null : response.json();
}

async function send(method, path, body, options = {}) {
  const response = await respond(path, token, { method, body: JSON.stringify(body), ...options });
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("unauthorized"));
  const answer = await response.json().catch(() => null);
  const message = answer?.error ?? "The server failed. Its terminal says why.";
  throw Object.assign(new Error(message), { status: response.status });
}

async function respond(path, bearer, options) {
  const headers = { "Content-Type": "application/json", ...(bearer && { Authorization: `Bearer ${bearer}` }) };
  try {
    return await fetch(`api/${path}`, { headers, ...options });
  } catch {
    throw Object.assign(new Error(NO_ANSWER), { status: 0 });
  }
}
