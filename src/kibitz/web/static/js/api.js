// Requests to /api/v1, and what the page does when one is refused.

import { change, redraw, state } from "./state.js";
import { t, words } from "./words.js";

export const API = "/api/v1";
const NOTICE_MS = 7000;

export class Refused extends Error {
  constructor(reason) {
    super(reason.code);
    this.reason = reason;
  }
}

export async function request(method, path, body, headers = {}) {
  const raw = body === undefined || body instanceof Blob;
  let response, answer;
  try {
    response = await fetch(API + path, { method, headers, body: raw ? body : JSON.stringify(body) });
    answer = await response.json();
  } catch {
    throw new Refused({ code: "page_unreachable" });
  }
  if (!response.ok) throw new Refused(answer.error);
  return answer;
}

let told = 0;

/** Good news goes by itself. A refusal stays until it is closed, or the person tries again or goes elsewhere. */
export function tell(text, kind = "good") {
  const notice = { text, kind, key: (told += 1) };
  change(state, { notice });
  if (kind === "good") setTimeout(() => state.notice === notice && change(state, { notice: null }), NOTICE_MS);
}

export function dismissRefusal() {
  if (state.notice?.kind === "bad") change(state, { notice: null });
}

/** Does the work, and tells the reason if it is refused. Resolves to whether it was done. */
export async function attempt(work) {
  dismissRefusal();
  try {
    await work();
    return true;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    tell(words(error.reason), "bad");
    return false;
  } finally {
    redraw();
  }
}

const fetched = new Map();

/** What the route gave last, at once. It is asked again whenever the store or `version` has changed since. */
export function resource(path, version = "") {
  const entry = fetched.get(path) ?? fetched.set(path, {}).get(path);
  const wanted = `${state.view.refiled} ${version}`;
  if (entry.version !== wanted) {
    entry.version = wanted;
    const settle = (values) => entry.version === wanted && change(entry, values);
    request("GET", path).then(
      (data) => settle({ data, error: null }),
      (error) => settle({ error: words(error.reason) }),
    );
  }
  return entry;
}

/** After a restart the server counts its changes from nought again. */
export function forgetResources() {
  fetched.forEach((entry) => (entry.version = null));
}

export function requireSize(file, megabytes) {
  if (file.size > megabytes * 1e6) throw new Refused({ code: "file_too_large", values: { megabytes } });
  if (!file.size) throw new Refused({ code: "page_file_empty" });
  return file;
}

export const loading = (entry) => entry.error ?? t("page_loading");
