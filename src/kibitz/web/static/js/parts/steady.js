// @ts-check
// A finger that is on its way cannot stop, so a button takes no tap just after its meaning has changed.

import { redraw } from "../state.js";

const DEAD_TIME_MS = 700; // as on the panel
const DEAF = { "aria-disabled": true, onclick: null };

/** @type {Map<string, {meaning: string, deaf: boolean}>} */
const controls = new Map();
/** @type {Set<string>} */
const expected = new Set();

/**
 * The properties for the buttons of one control. They leave its focus and its looks alone.
 * @param {string} control
 * @param {...unknown} meaning what a tap on it would act on
 */
export function steady(control, ...meaning) {
  const now = { meaning: JSON.stringify(meaning), deaf: !expected.delete(control) };
  if (controls.get(control)?.meaning !== now.meaning) {
    controls.set(control, now);
    setTimeout(() => {
      now.deaf = false;
      redraw();
    }, DEAD_TIME_MS);
  }
  return controls.get(control)?.deaf ? DEAF : {};
}

/**
 * The next change of this control is one that the person has asked for.
 * @param {string} control
 */
export function expectChange(control) {
  expected.add(control);
}
