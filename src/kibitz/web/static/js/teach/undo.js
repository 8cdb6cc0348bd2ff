// @ts-check
// Changes to a piece of work that the ↶ button can take back, one by one.

import { iconButton } from "../parts/widgets.js";
import { change } from "../state.js";
import { t } from "../words.js";

const UNDO_DEPTH = 200;

/** @typedef {{past?: object[], gesture?: string}} Undoable */

/**
 * Changes in a row that name the same gesture, such as one drag, are taken back together.
 * @template {Undoable} Work
 * @param {Work} work
 * @param {Partial<Work>} values
 * @param {string} [gesture]
 */
export function edit(work, values, gesture) {
  const past = work.past ?? [];
  const goesOn = gesture !== undefined && gesture === work.gesture;
  const before = Object.fromEntries(Object.keys(values).map((key) => [key, work[/** @type {keyof Work} */ (key)]]));
  change(work, { ...values, gesture, past: goesOn ? past : [...past, before].slice(-UNDO_DEPTH) });
}

/** @param {Undoable} work */
export function undoButton(work) {
  const past = work.past ?? [];
  const undo = () => change(work, { ...past.at(-1), past: past.slice(0, -1), gesture: undefined });
  return iconButton("undo", t("page_undo_tap"), undo, { disabled: !past.length });
}
