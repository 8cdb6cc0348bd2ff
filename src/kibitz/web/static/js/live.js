// Keeps the view current: by the event stream, and by asking while there is none.

import { API, Refused, forgetResources, request } from "./api.js";
import { markVerdicts } from "./moments/moment.js";
import { announce } from "./speech.js";
import { change, state } from "./state.js";

const CHECK_MS = 1500;
const SILENT_MS = 8000; // the server pings every 3 s
const STREAM_AGAIN_MS = 5000;

let stream = null;
let heardAt = 0;
let openedAt = -Infinity;
let received = 0;
let wasAway = true; // then the next view's news may be old

export async function connect() {
  await refresh(); // first, so that the stream carries this phone's cookie
  setInterval(check, CHECK_MS);
  // A browser allows six connections to one host, so a hidden tab gives its own up.
  document.addEventListener("visibilitychange", () => {
    wasAway ||= document.hidden;
    if (document.hidden) close();
    else open();
  });
  open();
}

/** For the routes that answer with the view. The stream may have brought a newer one meanwhile. */
export async function requestView(method, path, body, headers) {
  const before = received;
  const view = await request(method, path, body, headers);
  if (received === before || !stream || view.you.admitted !== state.view.you.admitted) show(view);
  return view;
}

function show(view) {
  received += 1;
  if (!state.online) forgetResources();
  announce(state.view, view);
  if (!wasAway && state.online) markVerdicts(state.view, view);
  wasAway = false;
  change(state, { view, online: true });
}

async function refresh() {
  try {
    await requestView("GET", "/view");
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    change(state, { online: false });
  }
}

async function check() {
  if (document.hidden) return;
  if (stream && Date.now() - heardAt > SILENT_MS) close();
  if (stream) return;
  await refresh();
  if (state.online && Date.now() - openedAt > STREAM_AGAIN_MS) open();
}

function open() {
  close();
  heardAt = openedAt = Date.now();
  stream = new EventSource(`${API}/events`);
  stream.addEventListener("ping", () => (heardAt = Date.now()));
  stream.onmessage = (event) => {
    heardAt = Date.now();
    show(JSON.parse(event.data));
  };
  stream.onerror = () => {
    close();
    forgetResources();
  };
}

function close() {
  stream?.close();
  stream = null;
}
