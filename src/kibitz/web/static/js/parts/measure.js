// @ts-check
// Widths, for layouts that depend on how much room their texts take in this phone's font.

import { h } from "../dom.js";
import { redraw } from "../state.js";

const MEASURED_AT = 100; // pixels of font size
const USUAL_ROOM = 17; // rem, on a small phone

const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
/** @type {Map<string, number>} in rem */
const rooms = new Map();

/**
 * In bold type, and in the unit of `fontSize`.
 * @type {(text: string, fontSize: number) => number}
 */
export function textWidth(text, fontSize) {
  if (!pen.font.includes(`${MEASURED_AT}px`)) {
    pen.font = `800 ${MEASURED_AT}px ${getComputedStyle(document.documentElement).fontFamily}`;
  }
  return (pen.measureText(text).width / MEASURED_AT) * fontSize;
}

/**
 * A box whose content is drawn for its width in rem, and again when that changes.
 * @type {(name: string, draw: (room: number) => unknown) => unknown}
 */
export function measured(name, draw) {
  /** @param {HTMLElement} node */
  const mounted = (node) => {
    const measure = () => {
      // As it appears, so that a box that is scaled to fit does not change its content by that.
      const room = node.getBoundingClientRect().width / parseFloat(getComputedStyle(document.documentElement).fontSize);
      if (!room || Math.abs(room - (rooms.get(name) ?? 0)) < 0.1) return;
      rooms.set(name, room);
      redraw();
    };
    queueMicrotask(measure);
    new ResizeObserver(() => requestAnimationFrame(measure)).observe(node);
  };
  return h("div.stack", { key: name, mounted }, draw(rooms.get(name) ?? USUAL_ROOM));
}
