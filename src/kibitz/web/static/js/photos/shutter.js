// @ts-check
// The button that opens the phone's camera. A file input's `capture` needs no HTTPS.

import { h } from "../dom.js";
import { icon } from "../parts/icons.js";
import { PHOTO_TYPES } from "../photo-upload.js";

/**
 * `opened` is called when the camera opens, which may be long before `take`.
 * @param {string} label
 * @param {{take: (file: File) => void, opened?: () => void, busy?: boolean}} uses
 */
export function shutter(label, { take, opened, busy }) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    const file = target.files?.[0];
    if (file) take(file);
    target.value = ""; // so that the same file can be picked again
  };
  const input = { type: "file", accept: PHOTO_TYPES, capture: "environment", onclick: opened, onchange };
  return h("label.button.primary.big", icon("camera"), label, h("input.unseen", { ...input, disabled: Boolean(busy) }));
}
