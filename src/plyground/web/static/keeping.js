// What survives a reload: in this tab a game's id, and in this browser its record.

import { get, post } from "./api.js";

const read = (storage, name) => JSON.parse(storage.getItem(`plyground ${name}`));

export function keepPlace(name, id, settings) {
  sessionStorage.setItem(`plyground ${name}`, JSON.stringify({ id, settings }));
}

export async function keepRecord(name, { id, ply }, settings) {
  const text = await recordText(id);
  try {
    localStorage.setItem(`plyground ${name}`, JSON.stringify({ text, ply, settings }));
  } catch {
    localStorage.removeItem(`plyground ${name}`); // It is too large, and an older one would mislead.
  }
}

// Not through JSON.parse, which would round a large seed.
export async function recordText(id) {
  const response = await fetch(`api/games/${id}/record`);
  if (!response.ok) throw new Error((await response.json()).error);
  return response.text();
}

// The game and settings that were kept, or null. A server that has forgotten it loads the record.
export async function restore(name) {
  const place = read(sessionStorage, name);
  const view = place && (await get("games")).includes(place.id) && (await get(`games/${place.id}`));
  if (view) return { view, settings: place.settings };
  const record = read(localStorage, name);
  if (!record) return null;
  const { id } = await post("records", { text: record.text });
  return { view: await post(`games/${id}/seek`, { ply: record.ply }), settings: record.settings };
}
