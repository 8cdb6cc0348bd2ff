// @ts-check
// Counts the cards left in a hand from a photo. There is no sum until every card that was found has its points.

import { attempt, loading, request, resource } from "../api.js";
import { centreOf } from "../cards/card.js";
import { h } from "../dom.js";
import { icon } from "../parts/icons.js";
import { button, iconButton, link, select } from "../parts/widgets.js";
import { photoForUpload } from "../photo-upload.js";
import { shutter } from "../photos/shutter.js";
import { change, redraw } from "../state.js";
import { signed, t } from "../words.js";
import { lastUsed, noteUse } from "./kept.js";
import { pointsField } from "./points-field.js";
import { sumOf, typedNumber } from "./typed-score.js";

/** @import { Edition, Photo, Point } from "../cards/card.js" */
/** @typedef {{name: string | null, points?: number | null}} Face */

/**
 * @typedef {object} Counted
 * @property {Point[] | null} corners null for a card that the person has added
 * @property {string | null} name
 * @property {string} text its points
 * @property {string | null} letter by which a card that needs the person is found in the photo
 */

/** @typedef {{photo: Photo | null, cards: Counted[], busy: boolean, lettered: number}} Count */

/** @type {() => Count} */
export const freshCount = () => ({ photo: null, cards: [], busy: false, lettered: 0 });

/** @type {(face: Face) => string} */
const textOf = ({ points }) => (typeof points === "number" ? signed(points) : "");

/** @type {(card: Counted) => number} */
const pointsOf = (card) => typedNumber(card.text) ?? NaN;

/** @type {(card: Counted) => boolean} */
const isOpen = (card) => Number.isNaN(pointsOf(card));

/** @type {(count: Count) => string} */
const nextLetter = (count) => (count.lettered++ + 10).toString(36).toUpperCase();

/** @type {(count: Count, take: (sum: number) => void, back: () => void) => unknown} */
export function counting(count, take, back) {
  const shelf = resource("/editions");
  /** @type {Edition[]} */
  const decks = (shelf.data?.editions ?? []).filter((/** @type {Edition} */ one) => one.game === "cards");
  const deck = decks.find(({ id }) => id === lastUsed("deck")) ?? decks[0];
  const backButton = button(t("page_pad_back_to_keys"), back);
  if (!shelf.data) return [h("p", loading(shelf)), backButton];
  if (!deck)
    return [h("p", t("page_pad_no_deck")), link(t("page_pad_teach_deck"), "#/editions", "primary"), backButton];
  if (count.photo) return h("div.stack.count", counted(count, count.photo, deck, take));
  const choose = (/** @type {string} */ id) => {
    noteUse("deck", id);
    redraw();
  };
  const names = decks.map(({ id, name }) => [id, name]);
  return [
    select(t("page_pad_deck"), names, deck.id, choose),
    h("p", { role: "status" }, count.busy ? t("page_pad_counting") : t("page_pad_lay_out")),
    shutter(t("page_pad_photograph"), { take: (file) => read(count, deck, file), busy: count.busy }),
    backButton,
  ];
}

/** @type {(count: Count, deck: Edition, file: File) => Promise<void>} */
async function read(count, deck, file) {
  change(count, { busy: true });
  await attempt(async () => {
    const { cards, ...photo } = await request("POST", `/editions/${deck.id}/count`, await photoForUpload(file));
    /** @type {(card: Face & {corners: Point[]}) => Counted} */
    const asCounted = (card) => ({ ...card, text: textOf(card), letter: textOf(card) ? null : nextLetter(count) });
    change(count, { photo, cards: cards.map(asCounted) });
  });
  change(count, { busy: false });
}

/** @type {(count: Count, photo: Photo, deck: Edition, take: (sum: number) => void) => unknown} */
function counted(count, photo, deck, take) {
  const { cards } = count;
  const open = cards.filter(isOpen).length;
  const sum = sumOf(cards.map(pointsOf));
  const addCard = () =>
    change(count, { cards: [...cards, { corners: null, name: null, text: "", letter: nextLetter(count) }] });
  const known = cards.filter(({ letter }) => !letter);
  const asked = cards.filter(({ letter }) => letter);
  const status = open ? t("page_pad_cards_open", { count: open }) : t("page_pad_cards_found", { count: cards.length });
  const doubt = (/** @type {Counted} */ card) => () => change(card, { letter: nextLetter(count) });
  return [
    ringed(photo, cards),
    h("p", { role: "status", class: open > 0 && "warning" }, cards.length ? status : t("page_pad_no_cards")),
    asked.map((card) => question(count, card, deck)),
    cards.length > 0 &&
      !open &&
      h(
        "div.choices",
        sum > 0 && button(t("page_pad_enter_sum", { sum: signed(-sum) }), () => take(-sum)),
        button(t("page_pad_enter_sum", { sum: signed(sum) }), () => take(sum), "primary"),
      ),
    h(
      "div.chips",
      known.map((card) => button([card.name !== card.text && card.name, h("strong", card.text)], doubt(card), "chip")),
    ),
    h(
      "div.choices",
      button([icon("plus"), t("page_pad_add_card")], addCard),
      button(t("page_another_photo"), () => change(count, freshCount())),
    ),
  ];
}

/** @type {(photo: Photo, cards: Counted[]) => unknown} */
function ringed({ photo, width, height }, cards) {
  const kindOf = (/** @type {Counted} */ card) => (isOpen(card) ? "open" : "sure");
  /** @type {(card: Counted) => unknown} */
  const ring = (card) => card.corners && h("polygon", { class: kindOf(card), points: card.corners.join(" ") });
  /** @type {(card: Counted) => unknown} */
  const tag = (card) => {
    if (!card.corners) return null;
    const [[x], y] = [centreOf(card.corners), Math.min(...card.corners.map((corner) => corner[1]))]; // above its print
    const style = { left: `${(100 * x) / width}%`, top: `max(0.6rem, ${(100 * y) / height}%)` };
    return h(
      "span.tag",
      { class: kindOf(card), style },
      card.letter && `${card.letter}: `,
      isOpen(card) ? "?" : card.text,
    );
  };
  return h(
    "div.ringed",
    { style: { "--aspect": width / height } },
    h(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": t("page_your_photo") },
      h("image", { href: photo, width, height }),
      cards.map(ring),
    ),
    cards.map(tag),
  );
}

/** @type {(count: Count, card: Counted, deck: Edition) => unknown} */
function question(count, card, deck) {
  /** @type {Face[]} */
  const learnt = resource(`/editions/${deck.id}/cards`).data?.cards ?? [];
  const labelOf = (/** @type {Face} */ face) =>
    [face.name, ""].includes(textOf(face)) ? `${face.name}` : `${face.name} (${textOf(face)})`;
  const faces = new Map(learnt.map((face) => [labelOf(face), face]));
  const labels = [...faces.keys()].sort((one, other) => one.localeCompare(other, undefined, { numeric: true }));
  const current = labelOf({ name: card.name, points: typedNumber(card.text) });
  const choose = (/** @type {string} */ label) => {
    const face = faces.get(label) ?? { name: null };
    change(card, { name: face.name, text: textOf(face) });
  };
  const what = t("page_pad_card", card);
  const remove = () => change(count, { cards: count.cards.filter((other) => other !== card) });
  return h(
    "div.asked-card",
    { key: card.letter, role: "group", "aria-label": what },
    select(what, [["", t("page_pad_which_card")], ...labels.map((label) => [label, label])], current, choose),
    pointsField(t("page_score"), card.text, (text) => change(card, { text })),
    iconButton("close", t("page_pad_not_a_card", card), remove),
  );
}
