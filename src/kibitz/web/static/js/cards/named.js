// @ts-check
// The editor's part for a card of any other game, which has only a name.

import { h } from "../dom.js";
import { field } from "../parts/widgets.js";
import { edit } from "../teach/undo.js";
import { t } from "../words.js";
import { cardPicture } from "./picture.js";

/** @type {import("./card.js").Content} */
export const named = {
  isComplete: (card) => Boolean(card.name?.trim()),

  draw(draft, photo) {
    const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) =>
      edit(draft, { card: { ...draft.card, name: target.value } }, "name");
    return [
      cardPicture(photo, draft.card.corners),
      field(t("page_name"), h("input", { value: draft.card.name ?? "", maxlength: 40, autocomplete: "off", oninput })),
    ];
  },
};
