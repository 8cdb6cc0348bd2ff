// @ts-check
// Whose turn of Reflection this phone is entering.

import { sending } from "../commands.js";
import { expectChange, steady } from "../parts/steady.js";
import { seatChips } from "../parts/widgets.js";
import { change, scratch } from "../state.js";

/** @typedef {{axes: {number: number}[], spheres: {colour: string, radius: number}[], height: number}} Card */
/** @typedef {{round: number, player: number, axis?: number | null}} OpenTurn */
/** @typedef {{card: Card | null, turns: {player: number, axis: number | null}[]}} Round */
/** @typedef {{round: number, open: OpenTurn[], rounds: Round[]}} Sheet */
/** @typedef {{id: string, players: object[], resigned: number[], live: object | null, sheet: Sheet}} Playing */
/** @typedef {Playing & {options: {best_side: boolean}}} Match */
/** @typedef {{match: Match, you: {seat: number | null}, demo: {seat: number | null} | null}} View */

/** By match: the seat whose name was tapped, and whether spheres are counted although there is an easier way. */
export const picked = scratch(() => ({ seat: null, byHand: false }));

/**
 * One of several open turns: the one picked, else this phone's own, else the first.
 * @param {View} view
 * @param {OpenTurn[]} turns
 * @param {string} control
 * @returns {[OpenTurn, unknown, object]} the turn, the names to pick from, and the properties of its buttons
 */
export function whose(view, turns, control) {
  const { match } = view;
  const ownSeat = view.demo?.seat ?? view.you.seat;
  const own = picked(match.id);
  const turn =
    turns.find(({ player }) => player === own.seat) ?? turns.find(({ player }) => player === ownSeat) ?? turns[0];
  const seats = [...new Set(turns.map(({ player }) => player))];
  const pick = (/** @type {number} */ seat) => () => {
    expectChange(control);
    change(own, { seat });
  };
  return [turn, seatChips(match, seats, turn.player, pick), steady(control, match.id, turn.round, turn.player)];
}

/**
 * Resolves to whether the turn was entered.
 * @param {object} command
 * @param {Match} match
 * @param {MouseEvent} event
 */
export async function enter(command, match, event) {
  const done = await sending(command, match)(event);
  if (done) change(picked(match.id), { seat: null });
  return done;
}
