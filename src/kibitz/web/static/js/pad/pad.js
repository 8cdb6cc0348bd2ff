// @ts-check
// A score pad as the API gives it, and what follows from it.

import { resource } from "../api.js";
import { state } from "../state.js";
import { nameOf, signed, t } from "../words.js";
import { sumOf } from "./typed-score.js";

/**
 * A pad from an earlier release lacks the newer ones.
 * @typedef {object} Options
 * @property {string | null} [title]
 * @property {number | null} [rounds]
 * @property {boolean} [highest_wins]
 * @property {number | null} [target]
 * @property {string[] | null} [rows]
 * @property {boolean} [no_points]
 * @property {boolean} [cooperative]
 * @property {boolean} [skip_blank]
 * @property {(string | null)[] | null} [teams]
 */

/**
 * @typedef {object} Pad
 * @property {string} id
 * @property {Options} options
 * @property {{name: string | null}[]} players
 * @property {(number | null)[][]} points by round, then by seat
 * @property {number[] | null} totals
 * @property {number[]} winners
 * @property {number[]} resigned
 * @property {boolean} over
 * @property {boolean} abandoned
 * @property {boolean} parallel
 * @property {number} played_at
 * @property {string} note
 * @property {{round: number, leaders?: number[], at_target?: number[]}} sheet
 * @property {number} [step]
 * @property {number | null} [undo]
 * @property {any[]} log
 */

/** @typedef {{round: number, seat: number}} Cell */
/** @typedef {{name: string, seats: number[], isTeam: boolean}} Side */
/** @typedef {{target: HTMLInputElement}} Typing */

export const MAX_ROUNDS = 200;
export const NO_TOTAL = "–";

/** @type {() => any} */
const currentView = () => state.view;

/**
 * It is asked for again when it has changed, or may have: the view lists only the pads that changed last.
 * @type {(id: string) => {data?: Pad, error?: string | null}}
 */
export function followed(id) {
  const changes = currentView().pad_changes;
  return resource(`/pads/${id}`, String(changes[id] ?? Math.min(...Object.values(changes))));
}

/**
 * The pad as it is now, for a dialog that stays open while other phones write.
 * @type {(pad: Pad) => Pad}
 */
export function latest(pad) {
  const { match } = currentView();
  return match?.id === pad.id ? match : (followed(pad.id).data ?? pad);
}

/** @type {(pad: Pad, cell: Cell) => number | null} */
export const scoreIn = (pad, { round, seat }) => pad.points[round - 1]?.[seat] ?? null;

/**
 * Null if none of them has a score, where the API's totals say 0.
 * @type {(pad: Pad, seats: number[]) => number | null}
 */
export function totalOf({ points }, seats) {
  const scores = points.flatMap((row) => seats.flatMap((seat) => row[seat] ?? []));
  return scores.length ? sumOf(scores) : null;
}

/** @type {(pad: Pad, seats: number[]) => string} */
export const totalText = (pad, seats) => signed(totalOf(pad, seats) ?? NO_TOTAL);

/**
 * In a refereed game everybody starts at 0, but on a pad a blank is no score.
 * @type {(match: Pad & {game: string}, seat: number) => boolean}
 */
export const hasNoScore = (match, seat) => match.game === "pad" && totalOf(match, [seat]) === null;

/** @type {(match: Pad & {game: string, totals: number[]}, seat: number) => string} */
export const seatTotalText = (match, seat) => (hasNoScore(match, seat) ? NO_TOTAL : signed(match.totals[seat]));

/** @type {(pad: Pad) => number[]} */
export const playing = (pad) => [...pad.players.keys()].filter((seat) => !pad.resigned.includes(seat));

/** @type {(pad: Pad, round: number) => string} */
export const rowName = (pad, round) => pad.options.rows?.[round - 1] ?? t("page_round_number", { round });

/** @type {(pad: Pad, cell: Cell) => string} */
export const cellName = (pad, { round, seat }) => `${rowName(pad, round)}: ${nameOf(pad, seat)}`;

/**
 * The last round that takes a score now.
 * @type {(pad: Pad) => number}
 */
export const lastRound = ({ options, points }) =>
  options.rows?.length || Math.min(points.length + 1, options.rounds ?? MAX_ROUNDS);

/**
 * The teams, and each player who is in none.
 * @type {(pad: Pad) => Side[]}
 */
export function sidesOf(pad) {
  /** @type {Map<string | number, Side>} */
  const sides = new Map();
  for (const seat of playing(pad)) {
    const team = pad.options.teams?.[seat];
    const key = team?.toLowerCase() ?? seat;
    const side = sides.get(key) ?? { name: team ?? nameOf(pad, seat), seats: [], isTeam: Boolean(team) };
    sides.set(key, { ...side, seats: [...side.seats, seat] });
  }
  return [...sides.values()];
}

/**
 * The cells that lack a score. One member's is enough for a team, or for all in a cooperative game.
 * @type {(pad: Pad) => Cell[]}
 */
export function blankCells(pad) {
  if (!pad.totals) return [];
  const groups = pad.options.cooperative ? [playing(pad)] : sidesOf(pad).map(({ seats }) => seats);
  const rounds = Array.from({ length: Math.max(1, pad.points.length) }, (_, index) => index + 1);
  return rounds.flatMap((round) =>
    groups
      .filter((seats) => seats.every((seat) => scoreIn(pad, { round, seat }) === null))
      .map(([seat]) => ({ round, seat })),
  );
}
