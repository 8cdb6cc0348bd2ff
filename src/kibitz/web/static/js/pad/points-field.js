// @ts-check
// A field for a card's points or a target, with a key for the minus that many phones lack.

import { h } from "../dom.js";
import { button, field } from "../parts/widgets.js";
import { t } from "../words.js";

/** @type {(label: string, text: string, set: (text: string) => void, kind?: string) => unknown} */
export function pointsField(label, text, set, kind) {
  const oninput = (/** @type {import("./pad.js").Typing} */ { target }) => set(target.value);
  const flip = () => set(/^[−-]/.test(text) ? text.slice(1) : `−${text}`);
  return h(
    "div.row.points-field",
    field(label, h("input", { value: text, inputmode: "decimal", maxlength: 12, autocomplete: "off", oninput }), kind),
    button("±", flip, "round", { "aria-label": t("page_pad_flip_sign", { what: label }) }),
  );
}
