// Calls the HTTP API with the token in the page's address. After it, /NAME picks a hearing, and /ID a place in it.

import { wordRefusal } from "./refusals.js";
import { Retries } from "./retries.js";
import { t } from "./ui.js";

export const [token, namedHearing, namedPlace] = location.hash.slice(1).split("/");
export const WRITING_ROLES = ["admin", "reporter"];
export const EDITING_ROLES = [...WRITING_ROLES, "editor"];
export const OFFICERS = [...EDITING_ROLES, "bench"];
export const CONFLICT = 409;

addEventListener("hashchange", () => location.reload());

const retries = new Retries();

function noAnswer() {
  throw new Error(t("伺服器沒有回應。", "The server did not answer."));
}

function addressOf(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== "" && value != null);
  return `v1/${path}?${new URLSearchParams(given)}`;
}

async function request(method, address, { body, key } = {}) {
  const headers = { Authorization: `Bearer ${token}` };
  if (key) headers["Idempotency-Key"] = key;
  if (body && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const reply = await fetch(address, { method, headers, body }).catch(noAnswer);
  if (reply.ok) return reply;
  const refusal = await reply.json().catch(() => ({}));
  const { status } = reply;
  throw Object.assign(new Error(wordRefusal(refusal, status, t)), { status, code: refusal.code, field: refusal.facts?.field });
}

const answerTo = async (method, address, options) => (await request(method, address, options)).json().catch(noAnswer);

// Only a success or a refusal says what became of a change. A server's or a proxy's fault does not.
async function change(method, address, body) {
  const attempt = retries.begin(method, address, body, Date.now());
  try {
    const answer = await answerTo(method, address, attempt);
    retries.answered(attempt);
    return answer;
  } catch (error) {
    if (error.status < 500) retries.answered(attempt);
    throw error;
  }
}

// The routes below `prefix`.
export function routes(prefix = "") {
  const at = (path, query) => addressOf([prefix, path].filter(Boolean).join("/"), query);
  return {
    get: (path, query) => answerTo("GET", at(path, query)),
    post: (path, body, query) => change("POST", at(path, query), body),
    put: (path, body, query) => change("PUT", at(path, query), body),
    patch: (body) => change("PATCH", at(""), body),
    delete: (path, query) => change("DELETE", at(path, query)),
    file: (path, query, body) => request(body ? "POST" : "GET", at(path, query), { body }),
  };
}

export const routesOf = (hearing) => routes(`hearings/${encodeURIComponent(hearing)}`);
