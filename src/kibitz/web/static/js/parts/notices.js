// @ts-check
// Faults of the table, and the answer to what this person has just tried.

import { h } from "../dom.js";
import { change, state } from "../state.js";
import { t, words } from "../words.js";
import { icon } from "./icons.js";

const MARGIN = 8; // pixels, from the control and from the screen's edge
const GROUPS = ".tiles, .choices, .chips";
const CONTROLS = "button, a, label, input, select";

/** @type {{top: number, bottom: number} | null} where on the screen the person acted last */
let acted = null;

/** A refusal should cover nothing that is needed to deal with it, so a small dialog or group counts as a whole. */
export function followAttention() {
  /** @param {Event} event */
  const note = ({ target }) => {
    if (!(target instanceof Element) || target.closest(".notice")) return;
    const around = ["dialog", "form", GROUPS, CONTROLS].map((selector) => target.closest(selector));
    const control = around.find((one) => one && one.clientHeight < innerHeight / 2);
    acted = control?.getBoundingClientRect() ?? acted;
  };
  for (const kind of ["click", "keydown"]) addEventListener(kind, note, { capture: true });
}

/** @param {any} view */
export function warnings(view) {
  const texts = [!state.online && t("page_offline"), ...view.faults.map(words)].filter(Boolean);
  return texts.map((text) => h("p.warning", { role: "alert" }, text));
}

/** An open dialog must hold it, since all else is behind that and takes no tap. */
export function notices() {
  const notice = /** @type {{text: string, kind: string, key: number} | null} */ (state.notice);
  const onclick = () => change(state, { notice: null });
  const shown =
    notice &&
    h(
      "button.notice",
      { key: notice.key, class: notice.kind, type: "button", onclick, mounted: place },
      notice.text,
      icon("close"),
    );
  return h("div.notices", { role: "alert" }, shown);
}

/**
 * Just above the control, where no finger hides it, or else below it.
 * @param {HTMLElement} node
 */
function place(node) {
  queueMicrotask(() => {
    const height = node.offsetHeight;
    const lowest = innerHeight - height - MARGIN;
    const above = acted ? acted.top - height - MARGIN : lowest / 2;
    const top = acted && above < MARGIN ? acted.bottom + MARGIN : above;
    node.style.setProperty("--top", `${Math.max(MARGIN, Math.min(top, lowest))}px`);
  });
}
