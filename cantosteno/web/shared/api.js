// Calls the HTTP API with the token in the page's address. After it, /NAME picks a hearing, and /ID a place in it.

import { t } from "./ui.js";

export const [token, namedHearing, namedPlace] = location.hash.slice(1).split("/");
export const WRITING_ROLES = ["admin", "reporter"];
export const EDITING_ROLES = [...WRITING_ROLES, "editor"];
export const OFFICERS = [...EDITING_ROLES, "bench"];
export const CONFLICT = 409;

addEventListener("hashchange", () => location.reload());

async function request(method, path, { query = {}, body } = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== "" && value != null);
  const headers = { Authorization: `Bearer ${token}` };
  if (body && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const reply = await fetch(`v1/${path}?${new URLSearchParams(given)}`, { method, headers, body }).catch(() => {
    throw new Error(t("伺服器沒有回應。", "The server did not answer."));
  });
  if (reply.ok) return reply;
  const { detail } = await reply.json().catch(() => ({ detail: reply.statusText }));
  throw Object.assign(new Error(detail), { status: reply.status });
}

// The routes below `prefix`.
export function routes(prefix = "") {
  const at = (path) => [prefix, path].filter(Boolean).join("/");
  const call = async (method, path, options) => (await request(method, at(path), options)).json();
  return {
    get: (path, query) => call("GET", path, { query }),
    post: (path, body) => call("POST", path, { body }),
    put: (path, body, query) => call("PUT", path, { body, query }),
    patch: (body) => call("PATCH", "", { body }),
    delete: (path, query) => call("DELETE", path, { query }),
    file: (path, query) => request("GET", at(path), { query }),
  };
}

export const routesOf = (hearing) => routes(`hearings/${encodeURIComponent(hearing)}`);
