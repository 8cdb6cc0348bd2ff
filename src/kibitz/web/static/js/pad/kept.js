// @ts-check
// What this phone keeps over a reload: scores that are typed but not yet saved, and the pad and deck that it used last.

import { redraw } from "../state.js";
import { scoreIn } from "./pad.js";

/** @import { Cell, Pad } from "./pad.js" */
/** @typedef {{typed: Record<string, {text: string, was: number | null}>, pad?: string, deck?: string}} Kept */

const KEY = "kibitz-pads-1";
const MOST_TYPED = 100; // cells; beyond it the oldest are forgotten

/** @type {Kept} */
let kept = read() ?? { typed: {} };

/** @returns {Kept | null} */
function read() {
  try {
    return { typed: {}, ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
  } catch (error) {
    console.warn("What was typed cannot be read", error);
    return null;
  }
}

/** @param {Partial<Kept>} values */
function keep(values) {
  kept = { ...kept, ...values };
  try {
    localStorage.setItem(KEY, JSON.stringify(kept));
  } catch (error) {
    console.warn("What was typed lasts only for this visit", error);
  }
}

// Another of this phone's tabs has typed.
addEventListener("storage", () => {
  kept = read() ?? kept;
  redraw();
});

/** @type {(what: "pad" | "deck") => string | undefined} */
export const lastUsed = (what) => kept[what];

/** @type {(what: "pad" | "deck", id: string) => void} */
export function noteUse(what, id) {
  if (kept[what] !== id) keep({ [what]: id });
}

/** @type {(pad: Pad, cell: Cell) => string} */
const keyOf = (pad, { round, seat }) => `${pad.id} ${round} ${seat}`;

/**
 * It lapses once the cell has changed, whether this phone has saved it or another.
 * @type {(pad: Pad, cell: Cell) => string}
 */
export function typedIn(pad, cell) {
  const typed = kept.typed[keyOf(pad, cell)];
  if (typed?.was === scoreIn(pad, cell)) return typed.text;
  if (typed) keepTyped(pad, cell, "");
  return "";
}

/** @type {(pad: Pad, cell: Cell, text: string) => void} */
export function keepTyped(pad, cell, text) {
  const key = keyOf(pad, cell);
  const typed = Object.entries(kept.typed).filter(([other]) => other !== key);
  if (text) typed.push([key, { text, was: scoreIn(pad, cell) }]);
  keep({ typed: Object.fromEntries(typed.slice(-MOST_TYPED)) });
}
