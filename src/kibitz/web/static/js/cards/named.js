// @ts-check
// The editor's part for a card of any other game, which has a name and perhaps points.

import { h } from "../dom.js";
import { pointsField } from "../pad/points-field.js";
import { typedNumber } from "../pad/typed-score.js";
import { field } from "../parts/widgets.js";
import { edit } from "../teach/undo.js";
import { signed, t } from "../words.js";
import { cardPicture } from "./picture.js";

/** @type {(points?: number | null) => string} */
const textOf = (points) => (Number.isFinite(points) ? signed(points) : "");

/** @type {import("./card.js").Content} */
export const named = {
  isComplete: (card) => Boolean(card.name?.trim()) && !Number.isNaN(card.points),

  draw(draft, photo) {
    const { card, typedPoints = "" } = draft;
    const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) =>
      edit(draft, { card: { ...card, name: target.value } }, "name");
    /** @param {string} text */
    const setPoints = (text) => {
      const points = typedNumber(text);
      // A card that is taught only to be counted needs no other name than its points.
      const name = (card.name ?? "") === textOf(card.points) ? textOf(points) : card.name;
      draft.typedPoints = text;
      edit(draft, { card: { ...card, name, points } }, "points");
    };
    const isAsTyped = Object.is(typedNumber(typedPoints), card.points ?? null); // not so after an undo
    return [
      cardPicture(photo, card.corners),
      h(
        "div.row",
        pointsField(t("page_score"), isAsTyped ? typedPoints : textOf(card.points), setPoints),
        field(t("page_name"), h("input", { value: card.name ?? "", maxlength: 40, autocomplete: "off", oninput })),
      ),
      Number.isNaN(card.points) && h("p.wrong", { role: "status" }, t("page_pad_bad_points")),
    ];
  },
};
