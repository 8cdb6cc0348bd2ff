// @ts-check
// Picking the card in the middle out of the learnt deck.

import { resource } from "../api.js";
import { h } from "../dom.js";
import { fit } from "../parts/fit.js";
import { button, chip, iconButton } from "../parts/widgets.js";
import { change, scratch } from "../state.js";
import { t } from "../words.js";
import { COLOURS, sphereSample, wholeCard } from "./reflection-card.js";

/** @typedef {import("./reflection-turns.js").Card} Card */
/** @typedef {{id: string, card: Card, close_calls: [number, number][]}} Face close calls are [axis, sphere's index] */

const ON_A_PAGE = 6;
const MOST_FILTERS = 7; // that fit in a row on a small phone

const browsing = scratch(() => ({ spheres: null, page: 0 }));

/**
 * Of the edition that was last used, as photos from the hand are.
 * @returns {Face[]}
 */
export function learntFaces() {
  /** @type {{id: string, game: string, hash: string}[]} */
  const editions = resource("/editions").data?.editions ?? [];
  const edition = editions.find(({ game }) => game === "reflection");
  return (edition && resource(`/editions/${edition.id}/faces`, edition.hash).data?.faces) ?? [];
}

/**
 * A ruling on a cut moves a sphere a little, so places are left out.
 * @param {Card} one
 * @param {Card} other
 */
export function isSameCard(one, other) {
  const marks = (/** @type {Card} */ { axes, spheres }) =>
    JSON.stringify([axes, spheres.map(({ colour, radius }) => [colour, radius])]);
  return marks(one) === marks(other);
}

/**
 * @param {Face[]} faces
 * @param {string} subject what the card is picked for; the search starts afresh with another
 * @param {(card: Card) => unknown} pick
 * @param {unknown} otherWays buttons that leave the search
 * @param {object} guard
 */
export function deckPicker(faces, subject, pick, otherWays, guard) {
  const own = browsing(subject);
  const colour = mostTellingColour(faces);
  const steps = [...new Set(faces.map(({ card }) => countOf(card, colour)))].sort((one, other) => one - other);
  const filters = steps.slice(0, MOST_FILTERS); // the last one stands for all higher counts
  const last = filters[filters.length - 1];
  const fitting = faces.filter(({ card }) => [null, Math.min(countOf(card, colour), last)].includes(own.spheres));
  const pages = Math.max(1, Math.ceil(fitting.length / ON_A_PAGE));
  const page = own.page % pages;
  const filter = (/** @type {number} */ spheres) => {
    const label = spheres === last && steps.length > filters.length ? `${spheres}+` : String(spheres);
    const flip = () => change(own, { spheres: own.spheres === spheres ? null : spheres, page: 0 });
    return chip(label, own.spheres === spheres, flip, { "aria-label": t("page_cards_with", { label, colour }) });
  };
  const tile = (/** @type {Face} */ face) =>
    button(fit(wholeCard(face.card, [])), () => pick(face.card), "tile", {
      key: face.id,
      "aria-label": t("page_card_number", { number: faces.indexOf(face) + 1 }),
      ...guard,
    });
  const turnPage = (/** @type {number} */ by) => () => change(own, { page: (page + by + pages) % pages });
  const narrows = faces.length > ON_A_PAGE && filters.length > 1;
  return h(
    "section.sides.picking",
    h("h2", narrows ? t("page_which_card_by_count", { colour }) : t("page_which_card")),
    narrows && h("div.sphere-keys", sphereSample(colour), filters.map(filter)),
    h("div.faces", fitting.slice(page * ON_A_PAGE, (page + 1) * ON_A_PAGE).map(tile)),
    h(
      "div.choices.small",
      pages > 1 && [
        iconButton("west", t("page_earlier_cards"), turnPage(-1)),
        h("span.page", `${page + 1}/${pages}`),
        iconButton("east", t("page_further_cards"), turnPage(1)),
      ],
      otherWays,
    ),
  );
}

/** @type {(card: Card, colour: string) => number} */
const countOf = (card, colour) => card.spheres.filter((sphere) => sphere.colour === colour).length;

/**
 * The colour whose count leaves the fewest cards at worst.
 * @param {Face[]} faces
 */
function mostTellingColour(faces) {
  const worst = COLOURS.map((colour) => {
    const counts = faces.map(({ card }) => countOf(card, colour));
    return Math.max(...counts.map((count) => counts.filter((other) => other === count).length));
  });
  return COLOURS[worst.indexOf(Math.min(...worst))];
}
