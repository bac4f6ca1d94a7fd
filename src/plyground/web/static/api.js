// The JSON API. A refusal becomes an Error with the server's message and status.

export async function request(method, path, body) {
  let response;
  try {
    const headers = { "Content-Type": "application/json" };
    response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body) });
  } catch {
    throw new Error("The server does not answer. Start it again with: plyground serve");
  }
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  const message = answer?.error ?? "The server failed. Its terminal says why.";
  throw Object.assign(new Error(message), { status: response.status });
}

export const get = (path) => request("GET", path);
export const post = (path, body) => request("POST", path, body);
