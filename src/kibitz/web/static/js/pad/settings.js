// @ts-check
// How a game is scored: the part of the start form that is remembered with its title.

import { h } from "../dom.js";
import { chip, field, stepper, toggle } from "../parts/widgets.js";
import { signed, t } from "../words.js";
import { MAX_ROUNDS } from "./pad.js";
import { pointsField } from "./points-field.js";
import { objectionTo, typedNumber } from "./typed-score.js";

/** @import { Options, Typing } from "./pad.js" */

/**
 * @typedef {object} Settings
 * @property {"highest" | "lowest" | "no_points"} wins
 * @property {"open" | "fixed" | "named"} lines
 * @property {number} rounds
 * @property {string} rows as typed
 * @property {string} target as typed
 * @property {boolean} cooperative
 */

const USUAL_ROUNDS = 5;
const MAX_ROWS = 50;
const MAX_ROW_LENGTH = 40;

/** @type {(options: Options) => Settings} */
export const settingsFrom = ({ no_points, highest_wins = true, rounds, rows, target, cooperative = false }) => ({
  wins: no_points ? "no_points" : highest_wins ? "highest" : "lowest",
  lines: rows?.length ? "named" : rounds ? "fixed" : "open",
  rounds: rounds ?? USUAL_ROUNDS,
  rows: rows?.join("\n") ?? "",
  target: target ? signed(target) : "",
  cooperative,
});

/**
 * A line each, or all in one line with commas.
 * @param {string} text
 */
const rowsIn = (text) =>
  text
    .trim()
    .split(text.trim().includes("\n") ? "\n" : /[,;]/)
    .map((row) => row.trim())
    .filter(Boolean);

/** @type {(settings: Settings) => Options} */
export function optionsFrom({ wins, lines, rounds, rows, target, cooperative }) {
  if (wins === "no_points") return { no_points: true, cooperative };
  return {
    highest_wins: wins === "highest",
    rounds: lines === "fixed" ? rounds : null,
    rows: lines === "named" ? rowsIn(rows) : null,
    target: typedNumber(target) || null,
    cooperative,
  };
}

/**
 * Why a pad cannot be started with them, if it cannot.
 * @type {(settings: Settings) => string | null}
 */
export function faultIn(settings) {
  const { no_points, rows } = optionsFrom(settings);
  if (!no_points && objectionTo(typedNumber(settings.target))) return t("page_pad_bad_target");
  const rowsFit = !rows || (rows.length > 0 && rows.length <= MAX_ROWS && rows.every(isShortEnough));
  return rowsFit ? null : t("page_pad_bad_rows", { rows: MAX_ROWS, letters: MAX_ROW_LENGTH });
}

const isShortEnough = (/** @type {string} */ row) => [...row].length <= MAX_ROW_LENGTH;

/**
 * In a line, such as "Lowest wins · Target 100".
 * @type {(options: Options) => string}
 */
export function inShort(options) {
  const { wins, lines, rounds, target, cooperative } = settingsFrom(options);
  const parts = [
    cooperative && t("page_pad_together"),
    (wins === "no_points" || !cooperative) && t(`page_pad_wins_${wins}`),
    lines === "fixed" && t("page_pad_rounds", { count: rounds }),
    lines === "named" && t("page_pad_rows", { count: options.rows?.length }),
    target && t("page_pad_target_of", { target }),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @type {(settings: Settings, set: (values: Partial<Settings>) => void) => unknown} */
export function settingsFields(settings, set) {
  /** @type {(key: "wins" | "lines", values: string[]) => unknown} */
  const oneOf = (key, values) =>
    h(
      "div.chips",
      { role: "group", "aria-label": t(`page_pad_choose_${key}`) },
      values.map((value) => chip(t(`page_pad_${key}_${value}`), settings[key] === value, () => set({ [key]: value }))),
    );
  const rows = h("textarea", {
    value: settings.rows,
    rows: 3,
    placeholder: t("page_pad_rows_example"),
    oninput: (/** @type {Typing} */ { target }) => set({ rows: target.value }),
  });
  const setRounds = (/** @type {number} */ rounds) => set({ rounds });
  return [
    oneOf("wins", ["highest", "lowest", "no_points"]),
    toggle(t("page_pad_cooperative"), settings.cooperative, (/** @type {boolean} */ on) => set({ cooperative: on })),
    settings.wins !== "no_points" && [
      oneOf("lines", ["open", "fixed", "named"]),
      settings.lines === "fixed" &&
        stepper(t("page_rounds"), settings.rounds, setRounds, { least: 1, most: MAX_ROUNDS }),
      settings.lines === "named" && field(t("page_pad_row_names"), rows),
      pointsField(t("page_pad_target"), settings.target, (target) => set({ target })),
    ],
  ];
}
