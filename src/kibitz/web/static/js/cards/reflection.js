// @ts-check
// The editor's part for a Reflection card: tap a sphere or a bare spot, then say what is there.

import { h } from "../dom.js";
import { COLOURS, sphereSample } from "../games/reflection-card.js";
import { chip } from "../parts/widgets.js";
import { change } from "../state.js";
import { edit } from "../teach/undo.js";
import { t, word } from "../words.js";
import { distance } from "./card.js";
import { cardPicture } from "./picture.js";

/** @import { Card, Content, Draft, Point } from "./card.js" */

const SAME_SPOT = 0.025; // of the card's diagonal: less than a sphere's radius

/** @type {Content} */
export const reflection = {
  isComplete: (card) => Boolean(card.axes?.length && spheresOf(card).length),

  draw(draft, photo) {
    const { card, doubts, selected } = draft;
    const spheres = spheresOf(card);
    /** @type {(at: Point, points: Point[]) => boolean} */
    const isAmong = (at, points) => points.some((other) => isSameSpot(card, at, other));
    const [centres, inHand] = [spheres.map(({ at }) => at), selected ? [selected] : []];
    const bare = [...doubts, ...inHand.filter((at) => !isAmong(at, doubts))].filter((at) => !isAmong(at, centres));
    const spots = [
      ...spheres.map(({ at, colour }) => ({ at, label: t("page_sphere", { colour }), look: sphereSample(colour) })),
      ...bare.map((at) => ({ at, label: t("page_bare_spot") })),
    ].map((spot) => ({ ...spot, doubtful: isAmong(spot.at, doubts), selected: isAmong(spot.at, inHand) }));
    const current = spheres.find(({ at }) => isAmong(at, inHand))?.colour;
    /** @type {(colour: string | null, look: unknown, label: string) => unknown} */
    const choice = (colour, look, label) =>
      chip(look, colour === current, () => put(draft, colour), { "aria-label": label, disabled: !selected });
    return [
      cardPicture(photo, card.corners, { spots, axes: card.axes, tap: (at) => change(draft, { selected: at }) }),
      h("p.asked", { "aria-live": "polite" }, t(selected ? "page_what_is_here" : "page_tap_a_sphere")),
      h(
        "div.chips.kinds",
        COLOURS.map((colour) =>
          choice(colour, [sphereSample(colour), card.spheres?.[colour]?.length ?? 0], word(colour)),
        ),
        choice(null, t("page_no_sphere"), t("page_no_sphere")),
      ),
    ];
  },
};

/** @param {Card} card */
function spheresOf({ spheres = {} }) {
  return Object.entries(spheres).flatMap(([colour, centres]) => centres.map((at) => ({ colour, at })));
}

/** @type {(card: Card, one: Point, other: Point) => boolean} */
function isSameSpot({ corners }, one, other) {
  return distance(one, other) < SAME_SPOT * distance(corners[0], corners[2]);
}

/**
 * Puts a sphere of that colour at the selected spot, or none, and goes on to the next doubt.
 * @type {(draft: Draft, colour: string | null) => void}
 */
function put(draft, colour) {
  const { card, selected } = draft;
  if (!selected) return;
  const isHere = (/** @type {Point} */ at) => isSameSpot(card, at, selected);
  const centre = spheresOf(card).find(({ at }) => isHere(at))?.at ?? selected;
  const others = (/** @type {string} */ name) => (card.spheres?.[name] ?? []).filter((at) => !isHere(at));
  const spheres = Object.fromEntries(
    COLOURS.map((name) => [name, name === colour ? [...others(name), centre] : others(name)]),
  );
  const doubts = draft.doubts.filter((at) => !isHere(at));
  edit(draft, { card: { ...card, spheres }, doubts, selected: doubts[0] ?? null });
}
