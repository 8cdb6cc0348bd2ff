// @ts-check
// "Learn the whole box": photograph laid-out cards, check each proposal, learn them, and repeat.

import { loading, request, resource } from "../api.js";
import { h } from "../dom.js";
import { doorCard } from "../parts/admission.js";
import { confirm } from "../parts/dialog.js";
import { button, iconButton, link } from "../parts/widgets.js";
import { change, go } from "../state.js";
import { keptDraft } from "../teach/drafts.js";
import { corners } from "../teach/marks.js";
import { photoChoices, takePhoto } from "../teach/photo.js";
import { busily, progressAndRefusal } from "../teach/refusals.js";
import { t } from "../words.js";
import { centreOf, draftOf } from "./card.js";
import { cardEditor, editionNamed } from "./editor.js";
import { isPuzzleCard } from "./leaves.js";
import { frontsOf } from "./pairing.js";

/** @import { Draft, Edition, Photo, Point, Proposal } from "./card.js" */
/** @typedef {Draft & {status: "unchecked" | "right" | "left_out" | "known"}} LaidOut */

/**
 * @typedef {object} Box
 * @property {Photo | null} photo
 * @property {LaidOut[]} cards
 * @property {number | null} index of the card in the editor
 * @property {any} outlining the corners of a missed card, while they are being tapped
 * @property {{id: string, corners: Point[]}[]} fronts the puzzle cards of the photo before, which are now turned over
 * @property {boolean} [busy]
 * @property {import("../teach/refusals.js").Reason | null} [refusal]
 */

const OUTLINE = corners("corners", "page_teach_card_corners");
const SIGNS = { unchecked: "?", right: "✓", left_out: "×", known: "=" };

/** @type {() => Box} */
const emptyBox = () => ({ photo: null, cards: [], index: null, outlining: null, fronts: [] });

/** @type {(view: any, id: string) => unknown} */
export function boxScreen(view, id) {
  const [shelf, edition] = [resource("/editions"), editionNamed(id)];
  if (!edition) return h("h1", shelf.data ? t("no_such_edition") : loading(shelf));
  const title = h("h1", t("page_learn_box"));
  if (!view.you.admitted) return [title, doorCard(view)];
  const box = keptDraft(`box/${id}`, emptyBox);
  if (!box) return title;
  const learnt = resource(`/editions/${id}/cards`).data?.cards;
  return [
    h(
      "div.row.lesson",
      iconButton("west", t("page_back"), () => back(box, edition)),
      title,
    ),
    progressAndRefusal(box),
    !box.photo && learnt && h("p.found", { role: "status" }, t("page_cards_known", { count: learnt.length })),
    box.photo ? checkingStep(box, box.photo, edition) : photoStep(view, box, edition),
  ];
}

/** @type {(box: Box, edition: Edition) => void} */
function back(box, edition) {
  if (box.outlining) change(box, { outlining: null });
  else if (box.index !== null)
    change(box, { index: box.cards[box.index - 1]?.status === "known" || !box.index ? null : box.index - 1 });
  else go(`/cards/${edition.id}`);
}

/** @type {(view: any, box: Box, edition: Edition) => unknown} */
function photoStep(view, box, edition) {
  /** @param {File} [file] */
  const take = (file) =>
    busily(box, async () => {
      const photo = await takePhoto(file);
      const cards = (await proposals(edition, { photo: photo.photo })).map(laidOut);
      const urgency = (/** @type {LaidOut} */ one) => (one.status === "known" ? -1 : one.doubts.length);
      cards.sort((one, other) => urgency(other) - urgency(one));
      change(box, { photo, cards, index: nextUnchecked(cards) });
    });
  return h(
    "div.stack",
    h("p.prompt", t(box.fronts.length ? "page_turn_puzzle_cards" : "page_lay_out_cards")),
    photoChoices(view, take, box.busy),
    box.fronts.length > 0 && button(t("page_other_cards_next"), () => change(box, { fronts: [] })),
    link(t("page_box_done"), `#/cards/${edition.id}`),
  );
}

/** @type {(edition: Edition, body: object) => Promise<Proposal[]>} */
const proposals = async (edition, body) => (await request("POST", `/editions/${edition.id}/proposals`, body)).cards;

/** @type {(proposal: Proposal) => LaidOut} */
const laidOut = (proposal) => ({ ...draftOf(proposal), status: proposal.known ? "known" : "unchecked" });

/** @param {LaidOut[]} cards */
function nextUnchecked(cards) {
  const index = cards.findIndex(({ status }) => status === "unchecked");
  return index < 0 ? null : index;
}

/** @type {(box: Box, photo: Photo, edition: Edition) => unknown} */
function checkingStep(box, photo, edition) {
  if (box.outlining) return outliningStep(box, photo, edition);
  if (box.index === null) return overview(box, photo, edition);
  const draft = box.cards[box.index];
  // The second half of a double tap would confirm the next card unseen.
  const settle = (/** @type {LaidOut["status"]} */ status) => (/** @type {MouseEvent} */ event) => {
    if (event.detail > 1) return;
    draft.status = status;
    change(box, { index: nextUnchecked(box.cards), refusal: null });
  };
  /** @param {boolean} complete */
  const choices = (complete) => [
    button(t("page_leave_out"), settle(draft.known ? "known" : "left_out")),
    button(t("page_card_is_right"), settle("right"), "primary", { disabled: !complete }),
  ];
  const left = box.cards.filter(({ status }) => status === "unchecked").length;
  const prompt = draft.known ? "page_card_is_known" : left ? "page_check_card" : "page_check_the_card";
  return h(
    "div.stack",
    { key: box.index },
    !draft.marking && h("p.prompt", t(prompt, { left })),
    draft.covered && h("p.warning", t("page_card_covered")),
    cardEditor(draft, photo, edition, { choices }),
  );
}

/** @type {(box: Box, photo: Photo, edition: Edition) => unknown} */
function outliningStep(box, photo, edition) {
  const outline = OUTLINE.value(box.outlining);
  const propose = () =>
    busily(box, async () => {
      const [found] = await proposals(edition, { photo: photo.photo, outlines: [outline] });
      const cards = [...box.cards, laidOut(found ?? { corners: outline })];
      change(box, { cards, index: cards.length - 1, outlining: null });
    });
  return h(
    "div.stack.step",
    h("p.prompt", t(OUTLINE.prompt)),
    OUTLINE.draw(box.outlining, { work: { photo } }),
    h("div.choices.onward", button(t("page_next"), propose, "primary", { disabled: !outline })),
  );
}

/** @type {(box: Box, photo: Photo, edition: Edition) => unknown} */
function overview(box, photo, edition) {
  /** @param {LaidOut["status"]} wanted */
  const count = (wanted) => box.cards.filter(({ status }) => status === wanted).length;
  const [fresh, unchecked] = [count("right"), nextUnchecked(box.cards)];
  const discard = async () =>
    (!fresh || (await confirm(t("page_discard_checked"), t("page_discard")))) &&
    change(box, { photo: null, cards: [], refusal: null });
  const label = fresh ? t("page_learn_cards", { count: fresh }) : t("page_next");
  const paired = [...frontIds(box).values()].length;
  return h(
    "div.stack",
    h("p.prompt", t(box.cards.length ? "page_cards_found" : "page_no_cards_found", { fresh, known: count("known") })),
    outlinedPhoto(box, photo),
    box.fronts.length > 0 && h("p.asked", t("page_backs_paired", { paired, fronts: box.fronts.length })),
    h(
      "div.choices",
      button(t("page_add_missed_card"), () => change(box, { outlining: OUTLINE.fresh() })),
      button(t("page_another_photo"), discard),
    ),
    h(
      "div.choices.onward",
      unchecked === null
        ? box.cards.length > 0 && button(label, () => learn(box, photo, edition), "primary big")
        : button(t("page_go_on_checking"), () => change(box, { index: unchecked }), "primary big"),
    ),
  );
}

/** @type {(box: Box, photo: Photo) => unknown} */
function outlinedPhoto(box, { photo, width, height }) {
  /** @type {(one: LaidOut, index: number) => unknown} */
  const opener = ({ card, status }, index) => {
    const [x, y] = centreOf(card.corners);
    return button(SIGNS[status], () => change(box, { index }), `spot ${status}`, {
      style: { left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` },
      "aria-label": t(`page_card_status_${status}`, { number: index + 1 }),
    });
  };
  return h(
    "div.laid-out",
    h(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": t("page_your_photo") },
      h("image", { href: photo, width, height }),
      box.cards.map(({ card, status }) => h("polygon", { class: status, points: card.corners.join(" ") })),
    ),
    box.cards.map(opener),
  );
}

/** @param {Box} box */
const puzzleCards = (box) => box.cards.filter(({ card, status }) => isPuzzleCard(card) && status !== "left_out");

/**
 * The id of each back's front. A card that still shows its front has none.
 * @type {(box: Box) => Map<LaidOut, string>}
 */
function frontIds(box) {
  const backs = puzzleCards(box);
  const indexes = frontsOf(
    box.fronts.map((front) => front.corners),
    backs.map(({ card }) => card.corners),
  );
  const pairs = backs.map((one, index) => /** @type {const} */ ([one, box.fronts[indexes[index]]?.id]));
  return new Map(pairs.filter(([one, id]) => id && id !== one.known));
}

/** @type {(box: Box, photo: Photo, edition: Edition) => Promise<void>} */
async function learn(box, { photo }, edition) {
  const backOf = frontIds(box);
  const sent = box.cards.filter((one) => one.status === "right" || (backOf.has(one) && !one.covered));
  const cards = sent.map((one) => ({ ...one.card, id: one.known, back_of: backOf.get(one) ?? one.card.back_of }));
  const refusal = await busily(box, async () => {
    const { ids } = sent.length
      ? await request("POST", `/editions/${edition.id}/cards`, { photo, cards })
      : { ids: [] };
    const front = (/** @type {LaidOut} */ one) => ({
      id: ids[sent.indexOf(one)] ?? one.known,
      corners: one.card.corners,
    });
    change(box, { ...emptyBox(), fronts: backOf.size ? [] : puzzleCards(box).map(front) });
  });
  if (refusal?.code === "about_card") {
    change(box, { index: box.cards.indexOf(sent[refusal.values?.number - 1]), refusal: refusal.values?.cause });
  }
}
