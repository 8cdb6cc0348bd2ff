// @ts-check
// Two ways to keep things within the screen: a box that takes the room that is left, and one that scales its content down.

import { h } from "../dom.js";

const SMALLEST_SCALE = 0.2;
const HALVINGS = 6; // finds the scale to about 1 %

/**
 * Takes the height that its neighbours leave. Inside, `100cqw` and `100cqh` are that room.
 * @param {...unknown} content
 */
export const fit = (...content) => h("div.fit", h("div.room", content));

/**
 * The same for text and tables, which are drawn as large as fits, and never larger than they are.
 * @param {...unknown} content
 */
export const scaledToFit = (...content) => h("div.fit.scaling", { mounted: keepFitting }, h("div.scaled", content));

/**
 * Brings the top of the page into view whenever `subject` is another: there is something new to do.
 * @param {unknown} subject
 */
export const backToTop = (subject) => h("span.unseen", { key: `top ${subject}`, mounted: () => scrollTo(0, 0) });

/** @param {HTMLElement} box */
function keepFitting(box) {
  const inner = /** @type {HTMLElement} */ (box.firstElementChild);
  /** @param {number} scale */
  const fitsAt = (scale) => {
    inner.style.setProperty("--scale", String(scale));
    return inner.offsetHeight * scale <= box.clientHeight + 1 && inner.scrollWidth <= inner.clientWidth + 1;
  };
  const rescale = () => {
    if (fitsAt(1)) return;
    let [fitting, tooLarge] = [SMALLEST_SCALE, 1];
    for (let step = 0; step < HALVINGS; step += 1) {
      const middle = (fitting + tooLarge) / 2;
      if (fitsAt(middle)) fitting = middle;
      else tooLarge = middle;
    }
    fitsAt(fitting);
  };
  new ResizeObserver(rescale).observe(box);
  new MutationObserver(rescale).observe(inner, { subtree: true, childList: true, characterData: true });
}
