// @ts-check
// The set-up form, which the server keeps for all phones. This phone's changes show at once, and are sent in order.

import { attempt } from "./api.js";
import { requestView } from "./live.js";
import { redraw } from "./state.js";

/** @typedef {{name?: string, token?: string | null, place?: number[] | null}} Player */
/** @typedef {{first?: number, options?: object, edition?: string | null, camera?: boolean}} Choices */
/** @typedef {Choices & {players?: Record<string, Player | null>}} Change by button, with null for one who leaves */
/** @typedef {Change & {version: number}} Form */

// The event stream may still bring a view from before a change that the server has confirmed.
const OLDER_VIEWS_MS = 3000;

/** @type {{game: string, change: Change, sent: boolean, version: number}[]} */
let own = [];
let sending = false;

/**
 * The form with this phone's changes, and its players clockwise from the one who starts.
 * @param {{chosen: string, form: Form}} view
 */
export function formOf({ chosen, form }) {
  const unseen = own.filter(({ game, version }) => game === chosen && version > form.version);
  const all = unseen.reduce((earlier, { change }) => merged(earlier, change), /** @type {Change} */ (form));
  const players = Object.entries(all.players ?? {}).flatMap(([button, player]) =>
    player ? [{ name: "", ...player, button: Number(button) }] : [],
  );
  const first = players.findIndex(({ button }) => button === all.first);
  return { ...all, players: first < 0 ? players : [...players.slice(first), ...players.slice(0, first)] };
}

/**
 * @param {string} game
 * @param {Change} change
 */
export function changeForm(game, change) {
  const waiting = own.find((one) => one.game === game && !one.sent);
  if (waiting) waiting.change = merged(waiting.change, change);
  else own.push({ game, change, sent: false, version: Infinity });
  redraw();
  if (!sending) sendInTurn();
}

/**
 * @param {Change} earlier
 * @param {Change} later
 * @returns {Change}
 */
function merged(earlier, later) {
  const players = { ...earlier.players };
  for (const [button, player] of Object.entries(later.players ?? {}))
    players[button] = player && { ...players[button], ...player };
  return { ...earlier, ...later, players, options: { ...earlier.options, ...later.options } };
}

async function sendInTurn() {
  sending = true;
  for (let next = own.find(({ sent }) => !sent); next; next = own.find(({ sent }) => !sent)) {
    const entry = Object.assign(next, { sent: true });
    const forget = () => {
      own = own.filter((one) => one !== entry);
      redraw();
    };
    const done = await attempt(async () => {
      const view = await requestView("POST", "/commands", { do: "form", game: entry.game, ...entry.change });
      entry.version = view.form?.version ?? 0;
    });
    if (done) setTimeout(forget, OLDER_VIEWS_MS);
    else forget();
  }
  sending = false;
}
