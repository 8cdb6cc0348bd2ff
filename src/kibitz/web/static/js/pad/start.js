// @ts-check
// Starting a pad beside the table. The form is this phone's alone, so any number of tables can fill one in at once.

import { attempt, request, resource } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../parts/icons.js";
import { peopleChips } from "../parts/menus.js";
import { badge, button, field, iconButton, range, section, select, toggle } from "../parts/widgets.js";
import { change, go, redraw } from "../state.js";
import { t, word } from "../words.js";
import { faultIn, inShort, optionsFrom, settingsFields, settingsFrom } from "./settings.js";

/** @import { Options, Typing } from "./pad.js" */
/** @typedef {{name: string, options: Options}} Title */
/** @typedef {{name: string, team: number}} Seat a team from 1, or 0 for none */

/**
 * @typedef {object} Draft
 * @property {string} title
 * @property {import("./settings.js").Settings | null} settings null until they are changed by hand
 * @property {Seat[]} seats
 * @property {boolean | null} inTeams likewise
 */

const MAX_PLAYERS = 20;
const MAX_TITLE_LENGTH = 100;
const TITLES_OFFERED = 6;

/** @type {(seat: number, name?: string) => Seat} */
const newSeat = (seat, name = "") => ({ name, team: (seat % 2) + 1 });

/** @type {() => Draft} */
const freshDraft = () => ({ title: "", settings: null, seats: [newSeat(0), newSeat(1)], inTeams: null });

let draft = freshDraft();

/** @type {{text: string, id: string} | null} */
let unanswered = null;

/**
 * Sends a command that makes a pad, and opens that. A second tap repeats its id, and so makes no second pad.
 * @param {object} command
 */
export function startPad(command) {
  const text = JSON.stringify(command);
  if (unanswered?.text !== text) unanswered = { text, id: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  const { id } = unanswered;
  return attempt(async () => {
    const { pad } = await request("POST", "/commands", { ...command, id });
    go(pad ? `/pad/${pad.id}` : "/pads");
    addEventListener("hashchange", () => (unanswered = null), { once: true });
  });
}

/** @type {(title: string) => string} */
const folded = (title) => title.trim().replace(/\s+/g, " ").toLowerCase();

export function startForm() {
  /** @type {Title[]} */
  const titles = (resource("/titles").data?.titles ?? []).filter((/** @type {Title} */ { name }) => name);
  const remembered = titles.find(({ name }) => folded(name) === folded(draft.title));
  const settings = draft.settings ?? settingsFrom(remembered?.options ?? {});
  const inTeams = !settings.cooperative && (draft.inTeams ?? Boolean(remembered?.options.teams?.some(Boolean)));
  const fault = faultIn(settings);
  const start = async () => {
    const title = remembered?.name ?? (draft.title.trim() || null);
    const teams = inTeams ? draft.seats.map(({ team }) => (team ? teamName(team) : null)) : null;
    const players = draft.seats.map(({ name }) => ({ name: name.trim() || null }));
    const options = { title, teams, ...optionsFrom(settings) };
    if (await startPad({ do: "start", game: "pad", parallel: true, players, options })) draft = freshDraft();
  };
  return [
    h(
      "div.row",
      iconButton("west", t("page_back"), () => go("/pads")),
      h("h1", word("pad")),
    ),
    section(null, titleField(titles, remembered)),
    section(
      t("page_who_plays"),
      playerRows(inTeams),
      !settings.cooperative &&
        toggle(t("page_pad_in_teams"), inTeams, (/** @type {boolean} */ on) => change(draft, { inTeams: on })),
    ),
    section(
      t("page_pad_scoring"),
      settingsFields(settings, (values) => change(draft, { settings: { ...settings, ...values } })),
    ),
    h(
      "div.stack.tight.start",
      fault && h("p.warning", { role: "status" }, fault),
      button(t("page_start"), start, "primary big", { disabled: Boolean(fault) }),
    ),
  ];
}

/** @type {(titles: Title[], remembered?: Title) => unknown} */
function titleField(titles, remembered) {
  const input = h("input", {
    value: draft.title,
    maxlength: MAX_TITLE_LENGTH,
    autocomplete: "off",
    oninput: (/** @type {Typing} */ { target }) => change(draft, { title: target.value }),
  });
  const offered = titles.filter((title) => title !== remembered && folded(title.name).includes(folded(draft.title)));
  /** @type {(title: Title) => unknown} */
  const offer = ({ name }) =>
    button(name, () => change(draft, { title: name, settings: null, inTeams: null }), "chip", { key: name });
  return [
    field(t("page_game"), input),
    remembered &&
      !draft.settings &&
      h("p.muted", t("page_pad_as_last_time", { settings: inShort(remembered.options) })),
    offered.length > 0 && h("div.chips", offered.slice(0, TITLES_OFFERED).map(offer)),
  ];
}

/** @type {(number: number) => string} */
const teamName = (number) => t("page_pad_team", { number });

/** @param {boolean} inTeams */
function playerRows(inTeams) {
  const { seats } = draft;
  const add = (name = "") => {
    if (seats.length < MAX_PLAYERS) seats.push(newSeat(seats.length, name));
    redraw();
  };
  const pick = (/** @type {string} */ name) => {
    const unnamed = seats.find((seat) => !seat.name.trim());
    if (unnamed) change(unnamed, { name });
    else add(name);
  };
  const taken = seats.map(({ name }) => name.trim());
  return [
    seats.map((seat, index) => playerRow(seat, index, inTeams)),
    seats.length < MAX_PLAYERS && button([icon("plus"), t("page_add_player")], () => add()),
    peopleChips(taken, pick),
  ];
}

/** @type {(seat: Seat, index: number, inTeams: boolean) => unknown} */
function playerRow(seat, index, inTeams) {
  const player = t("player_number", { number: index + 1 });
  const input = h("input", {
    value: seat.name,
    placeholder: player,
    maxlength: 40,
    autocomplete: "off",
    oninput: (/** @type {Typing} */ { target }) => change(seat, { name: target.value }),
  });
  const remove = () => change(draft, { seats: draft.seats.filter((other) => other !== seat) });
  const offered = Math.max(...draft.seats.map(({ team }) => team)) + 1;
  const teams = [...range(offered).map((one) => [one + 1, teamName(one + 1)]), [0, t("page_pad_alone")]];
  const join = (/** @type {number} */ team) => change(seat, { team });
  return h(
    "div.row",
    badge(index),
    field(player, input, "unseen"),
    inTeams && h("div.team-choice", select(t("page_pad_team_of", { player }), teams, seat.team, join, "unseen")),
    draft.seats.length > 1 && iconButton("close", t("page_remove", { what: player }), remove),
  );
}
