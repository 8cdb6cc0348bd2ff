// @ts-check
// Reflection with no camera. With a learnt deck: pick the card, then for each player their number and the half.

import { send } from "../commands.js";
import { h } from "../dom.js";
import { fit } from "../parts/fit.js";
import { steady } from "../parts/steady.js";
import { button } from "../parts/widgets.js";
import { change, scratch } from "../state.js";
import { t } from "../words.js";
import { cutInDoubt, halfCard, wholeCard } from "./reflection-card.js";
import { countForm } from "./reflection-count.js";
import { deckPicker, isSameCard, learntFaces } from "./reflection-deck.js";
import { enter, picked, whose } from "./reflection-turns.js";

/** @typedef {import("./reflection-turns.js").View} View */
/** @typedef {import("./reflection-turns.js").Card} Card */

const noAxis = () => ({ axis: null, cuts: {} });
const entering = scratch(() => ({ ...noAxis(), wantsAnotherCard: false }));

/** @param {View} view */
export function byHand(view) {
  const { match } = view;
  const faces = match.live ? [] : learntFaces();
  const { card = null, turns = [] } = match.sheet.rounds[match.sheet.round - 1] ?? {};
  const choice = picked(match.id);
  const switchWay = (/** @type {string} */ label) => button(label, () => change(choice, { byHand: !choice.byHand }));
  const canPick = faces.length > 0 && (card !== null || turns.length === 0);
  if (!canPick || choice.byHand) return countForm(view, canPick && switchWay(t("page_pick_card")));

  const { round } = match.sheet;
  const own = entering(`${match.id} ${round}`);
  const counting = switchWay(t("page_count_instead"));
  if (card && !own.wantsAnotherCard) {
    const closeCalls = faces.find((face) => isSameCard(face.card, card))?.close_calls ?? [];
    const another = button(t("page_another_card"), () => change(own, { wantsAnotherCard: true }));
    return turnOnCard(view, card, closeCalls, [another, counting]);
  }
  const pick = async (/** @type {Card} */ chosen) => {
    const command = turns.length ? { do: "correct_card", round, card: chosen } : { do: "card", card: chosen };
    if (await send(command, match)) change(own, { ...noAxis(), wantsAnotherCard: false });
  };
  return deckPicker(faces, `${match.id} ${round}`, pick, counting, steady("card", match.id, round));
}

/**
 * @param {View} view
 * @param {Card} card
 * @param {[number, number][]} closeCalls
 * @param {unknown} otherWays
 */
function turnOnCard(view, card, closeCalls, otherWays) {
  const { match } = view;
  const { round, rounds, open } = match.sheet;
  const { turns } = rounds[round - 1];
  const waiting = open.filter((turn) => turn.round === round);
  const [{ player }, chips, guard] = whose(view, waiting, "number");
  const own = entering(`${match.id} ${round}`);
  const isFree = (/** @type {number} */ axis) => turns.every((turn) => turn.axis !== axis);
  const openCut = () => closeCalls.find(([axis, sphere]) => axis === own.axis && !(sphere in own.cuts))?.[1];
  const score = async (/** @type {string} */ side, /** @type {MouseEvent} */ event) => {
    const { axis, cuts } = own;
    if (await enter({ do: "side", player, round, axis, side, cuts }, match, event)) change(own, noAxis());
  };
  const goOn = (/** @type {object} */ values) => (/** @type {MouseEvent} */ event) => {
    change(own, values);
    // The rules take the better side then, whichever is named.
    if (match.options.best_side && openCut() === undefined) score("left", event);
  };
  const step = (/** @type {string} */ title, /** @type {unknown} */ content, /** @type {unknown} */ ways) =>
    h("section.sides.picking.on-card", h("h2", title), chips, content, h("div.choices.small", ways));

  if (own.axis === null || !isFree(own.axis)) {
    const numbers = card.axes.map(({ number }) => number).sort((one, other) => one - other);
    const key = (/** @type {number} */ axis) =>
      button(String(axis), goOn({ axis, cuts: {} }), "chip", { disabled: !isFree(axis), ...guard });
    const picture = fit(wholeCard(card, turns, t("page_card")));
    return step(t("page_which_number"), h("div.numbers", picture, h("div", numbers.map(key))), otherWays);
  }
  const back = button(t("page_another_number"), () => change(own, noAxis()));
  const turn = { player, axis: own.axis };
  const sphere = openCut();
  if (sphere !== undefined) {
    const rule = (/** @type {boolean} */ isCut) =>
      button(t(isCut ? "yes" : "no"), goOn({ cuts: { ...own.cuts, [sphere]: isCut } }), "primary");
    return step(t("page_is_it_cut"), fit(cutInDoubt(card, turn, sphere)), [rule(true), rule(false), back]);
  }
  const half = (/** @type {string} */ side) =>
    button(fit(halfCard(card, turn, side)), (/** @type {MouseEvent} */ event) => score(side, event), "tile side", {
      "aria-label": t(side === "left" ? "page_side_left" : "page_side_right", turn),
      ...guard,
    });
  return step(t("page_which_half"), h("div.tiles", half("left"), half("right")), back);
}
