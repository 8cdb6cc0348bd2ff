// @ts-check
// Taking a seat, taking over one that another phone holds, and giving one's own up.

import { attempt, resource } from "../api.js";
import { send, sendWithPin } from "../commands.js";
import { h } from "../dom.js";
import { requestView } from "../live.js";
import { state } from "../state.js";
import { hasPanel, nameOf, t } from "../words.js";
import { closeDialog, openDialog } from "./dialog.js";
import { button } from "./widgets.js";

/** @typedef {{id: string, over: boolean, players: {has_phone: boolean}[]}} Match */
/** @typedef {{match: Match, you: {seat: number | null, knocking: boolean}, demo: object | null}} View */

/** @param {Match} match */
export const leaveSeat = (match) => send({ do: "leave_seat" }, match);

/**
 * In a game with secrets, a seat that another phone holds is not to be had for a tap.
 * @param {Match} match
 * @param {number} seat
 * @param {boolean} secret
 */
export function takeSeat(match, seat, secret) {
  return secret && match.players[seat].has_phone ? takeOver(match, seat) : send({ do: "sit", player: seat }, match);
}

/**
 * @param {Match} match
 * @param {number} seat
 */
export function takeOver(match, seat) {
  const command = { do: "sit", player: seat, take_over: true };
  const other = nameOf(match, (seat + 1) % match.players.length);
  const ask = async () => (await send(command, match)) && closeDialog();
  const knock = () => attempt(() => requestView("POST", "/knock"));
  return openDialog(t("page_take_over", { player: nameOf(match, seat) }), () => {
    const view = /** @type {View} */ (/** @type {unknown} */ (state.view));
    if (view.you.seat === seat) return h("p.large", { mounted: () => queueMicrotask(closeDialog) });
    const atPanel = view.match.over ? t("page_knocking") : t("page_knocking_in_match");
    const ways = [
      button(t("page_ask_player", { player: other }), ask, "primary"),
      hasPanel() && !view.demo && button(t("page_use_panel"), knock),
      resource("/settings").data?.has_pin && button(t("page_use_pin"), () => sendWithPin(command, match)),
    ];
    return [
      h("p", t("page_take_over_about")),
      view.you.knocking && h("p.large", { role: "status" }, atPanel),
      view.you.seat === null
        ? ways
        : [h("p", t("already_seated")), button(t("page_leave_seat"), () => leaveSeat(match))],
    ];
  });
}
