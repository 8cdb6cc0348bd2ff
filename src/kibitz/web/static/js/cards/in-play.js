// @ts-check
// The card in play, for the table to confirm or fix: when kibitz is unsure of it, or when it was read wrongly.

import { request } from "../api.js";
import { h } from "../dom.js";
import { fit } from "../parts/fit.js";
import { button, iconButton } from "../parts/widgets.js";
import { change, scratch } from "../state.js";
import { busily, progressAndRefusal } from "../teach/refusals.js";
import { t } from "../words.js";
import { draftOf } from "./card.js";
import { cardEditor, editionNamed } from "./editor.js";

/** @import { Draft, Edition, Photo } from "./card.js" */

/**
 * What this phone was shown. It is fetched once, so that nothing changes under a finger.
 * @typedef {object} Check
 * @property {string} [appearance]
 * @property {"asked" | "objected" | "closed"} [status]
 * @property {Draft | null} [draft]
 * @property {Photo} [photo]
 * @property {Edition} [edition]
 * @property {boolean} [busy]
 * @property {import("../teach/refusals.js").Reason | null} [refusal]
 */

/** @type {(match: string) => Check} */
const checkIn = scratch(() => ({}));

/** @param {any} view */
export function misreadButton({ card, match }) {
  return card && button(t("page_card_misread"), () => open(checkIn(match.id), card.appearance, "objected"));
}

/**
 * Null unless there is a card to check on this phone.
 * @param {any} view
 */
export function cardCheck({ card, match, you }) {
  if (!you.admitted) return null;
  const check = checkIn(match.id);
  // The hash changes whenever a card is learnt, and the list of editions follows a moment later.
  check.edition = editionNamed(match.edition) ?? check.edition;
  if (card?.in_doubt && card.appearance !== check.appearance) open(check, card.appearance, "asked");
  const isWanted = check.status === "objected" || card?.in_doubt || check.draft?.past?.length;
  if (!check.status || check.status === "closed" || !isWanted) return null;

  const close = () => change(check, { status: "closed" });
  const { draft, photo, edition, appearance } = check;
  const send = () =>
    busily(check, async () => {
      const about = { appearance, known: draft?.known, covered: draft?.covered };
      await request("POST", "/card", { ...draft?.card, ...about, photo: photo?.photo });
      if (check.appearance === appearance) close();
    });
  const mounted = () => scrollTo(0, 0);
  /** @param {boolean} complete */
  const choices = (complete) => button(t("page_card_is_right"), send, "primary", { disabled: !complete });
  const editor = draft && photo && edition && cardEditor(draft, photo, edition, { choices, fixedCorners: true });
  return h(
    "section.card.card-check",
    { key: appearance, mounted },
    h("div.row.spread", h("h2", t("page_check_the_card")), iconButton("close", t("page_close"), close)),
    progressAndRefusal(check),
    draft?.marking ? editor : fit(editor),
  );
}

/** @type {(check: Check, appearance: string, status: Check["status"]) => void} */
function open(check, appearance, status) {
  if (check.busy) return;
  change(check, { appearance, status, draft: null });
  busily(check, async () => {
    const { appearance: seen, photo, width, height, ...proposal } = await request("GET", "/card");
    change(check, { appearance: seen, photo: { photo, width, height }, draft: draftOf(proposal) });
  });
}
