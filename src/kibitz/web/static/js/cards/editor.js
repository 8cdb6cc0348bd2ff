// @ts-check
// Shows what was read on one card, and lets it be fixed: for proposals, for the card in play and in the gallery.

import { resource } from "../api.js";
import { h } from "../dom.js";
import { button } from "../parts/widgets.js";
import { change } from "../state.js";
import { axes, corners } from "../teach/marks.js";
import { edit, undoButton } from "../teach/undo.js";
import { t } from "../words.js";
import { leaves } from "./leaves.js";
import { named } from "./named.js";
import { reflection } from "./reflection.js";

/** @import { Content, Draft, Edition, Photo } from "./card.js" */

/** @type {Record<string, Content>} */
const CONTENTS = { reflection, leaves, cards: named };
const MARKINGS = {
  corners: corners("corners", "page_teach_card_corners", { within: "card" }),
  axes: axes("axes", "page_teach_axes", { within: "card" }),
};

/** @type {(game: string) => boolean} */
export const hasCards = (game) => Object.hasOwn(CONTENTS, game);

/**
 * By its id or its hash.
 * @type {(name: string) => Edition | undefined}
 */
export function editionNamed(name) {
  /** @type {(Edition & {hash: string})[]} */
  const editions = resource("/editions").data?.editions ?? [];
  return editions.find(({ id, hash, game }) => [id, hash].includes(name) && hasCards(game));
}

/**
 * @param {Draft} draft
 * @param {Photo} photo
 * @param {Edition} edition
 * @param {{choices: (complete: boolean) => unknown, fixedCorners?: boolean}} options `choices` are the ways on
 */
export function cardEditor(draft, photo, edition, { choices, fixedCorners = false }) {
  if (draft.marking) return markingEditor(draft, draft.marking, photo);
  const content = CONTENTS[edition.game];
  return h(
    "div.stack.card-editor",
    content.draw(draft, photo, edition),
    h(
      "div.chips.controls",
      undoButton(draft),
      edition.game === "reflection" && button(t("page_fix_lines"), () => startMarking(draft, "axes"), "chip"),
      !fixedCorners && [
        button(t("page_fix_corners"), () => startMarking(draft, "corners"), "chip"),
        content.tools?.(draft),
      ],
    ),
    h("div.choices.onward", choices(content.isComplete(draft.card, edition))),
  );
}

/** @type {(draft: Draft, field: "corners" | "axes") => void} */
function startMarking(draft, field) {
  const work = { ...MARKINGS[field].fresh(), proposed: true };
  MARKINGS[field].propose(work, draft.card[field] ?? []);
  change(draft, { marking: { field, work } });
}

/** @type {(draft: Draft, marking: NonNullable<Draft["marking"]>, photo: Photo) => unknown} */
function markingEditor(draft, { field, work }, photo) {
  const step = MARKINGS[field];
  const value = step.value(work);
  const close = () => change(draft, { marking: null });
  const keep = () => {
    edit(draft, { card: { ...draft.card, [field]: value } });
    close();
  };
  return h(
    "div.stack.step",
    {
      mounted: (/** @type {Element} */ node) =>
        node.closest(".card-check") && scrollBy(0, node.getBoundingClientRect().top),
    },
    h("p.prompt", t(step.prompt)),
    step.draw(work, { work: { photo, card: { marks: draft.card.corners.map((at) => ({ at })) } } }),
    h(
      "div.choices.onward",
      button(t("page_cancel"), close),
      button(t("page_ok"), keep, "primary", { disabled: !value }),
    ),
  );
}
