// @ts-check
// The editor's part for a card of Bunte Blätter: the photo beside what was read. Tap a leaf, then say its kind.

import { API } from "../api.js";
import { h } from "../dom.js";
import { button, chip, range } from "../parts/widgets.js";
import { change } from "../state.js";
import { edit } from "../teach/undo.js";
import { t, word } from "../words.js";
import { indexOfNearest, pointOn } from "./card.js";
import { cardPicture } from "./picture.js";

/** @import { Card, Content, Edition, Point } from "./card.js" */

const PATTERN_SIZE = 4; // leaves across
const PUZZLE_SIZE = 2;
const UNNAMED = "?";

/** @type {(card: Card) => boolean} */
export const isPuzzleCard = (card) => card.rows?.length === PUZZLE_SIZE;

/** @type {Content} */
export const leaves = {
  isComplete: (card, edition) => !leavesOf(card, edition).includes(UNNAMED),

  draw(draft, photo, edition) {
    const { card } = draft;
    const [kinds, named, centres] = [Object.keys(edition.facts.kinds), leavesOf(card, edition), cellCentres(card)];
    const doubtful = draft.doubts.map((at) => indexOfNearest(centres, at));
    const current = draft.selected ? indexOfNearest(centres, draft.selected) : named.indexOf(UNNAMED);
    const select = (/** @type {Point} */ at) => change(draft, { selected: at });
    /** @param {string} kind */
    const sample = (kind) =>
      kind === UNNAMED
        ? UNNAMED
        : h("img", { src: `${API}/editions/${edition.id}/leaves/${kinds.indexOf(kind)}.jpg`, alt: "" });
    const spots = centres.map((at, cell) => ({
      at,
      label: t("page_leaf", { number: cell + 1, kind: named[cell] }),
      doubtful: doubtful.includes(cell),
      selected: cell === current,
    }));
    const cells = spots.map((spot, cell) =>
      button(sample(named[cell]), () => select(spot.at), spot.doubtful && "doubtful", {
        "aria-label": spot.label,
        "aria-pressed": spot.selected,
      }),
    );
    /** @param {string} kind */
    const put = (kind) => {
      const doubts = draft.doubts.filter((_, index) => doubtful[index] !== current);
      edit(draft, { card: { ...card, rows: asRows(named.with(current, kind)) }, doubts, selected: doubts[0] ?? null });
    };
    return [
      h(
        "div.beside",
        cardPicture(photo, card.corners, {
          spots: spots.filter((spot) => spot.doubtful || spot.selected),
          tap: select,
        }),
        h("div.read-leaves", { style: { "--across": sizeOf(card) } }, cells),
      ),
      h("p.asked", { "aria-live": "polite" }, t(current < 0 ? "page_tap_a_leaf" : "page_what_is_here")),
      h(
        "div.chips.kinds",
        kinds.map((kind) =>
          chip([sample(kind), word(kind)], kind === named[current], () => put(kind), { disabled: current < 0 }),
        ),
      ),
    ];
  },

  tools(draft) {
    const size = isPuzzleCard(draft.card) ? PATTERN_SIZE : PUZZLE_SIZE;
    const rows = asRows(range(size * size).map(() => UNNAMED));
    const resize = () => edit(draft, { card: { corners: draft.card.corners, rows }, doubts: [], selected: null });
    return button(t("page_it_has_leaves", { count: size * size }), resize, "chip");
  },
};

/** @type {(card: Card) => number} */
const sizeOf = (card) => card.rows?.length ?? PATTERN_SIZE;

/** @type {(card: Card) => Point[]} */
function cellCentres(card) {
  const shares = range(sizeOf(card)).map((index) => (index + 0.5) / sizeOf(card));
  return shares.flatMap((down) => shares.map((across) => pointOn(card.corners, across, down)));
}

/**
 * Row by row. A kind's name may be several words, so a row cannot simply be split.
 * @type {(card: Card, edition: Edition) => string[]}
 */
function leavesOf(card, edition) {
  const names = [...Object.keys(edition.facts.kinds), UNNAMED].map((name) => name.replace(/[$(-+.?[-^{-}]/g, "\\$&"));
  const cells = range(sizeOf(card));
  const wholeRow = new RegExp(`^${cells.map(() => `(${names.join("|")})`).join(" ")}$`);
  return cells.flatMap((row) => card.rows?.[row].match(wholeRow)?.slice(1) ?? cells.map(() => UNNAMED));
}

/** @type {(named: string[]) => string[]} */
function asRows(named) {
  const size = Math.sqrt(named.length);
  return range(size).map((row) => named.slice(row * size, (row + 1) * size).join(" "));
}
