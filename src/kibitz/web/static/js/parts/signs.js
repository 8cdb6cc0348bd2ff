// @ts-check
// A verdict's sign. Each has a shape of its own, so that none depends on its colour.

import { h } from "../dom.js";

/** @type {Record<string, {shape: string, mark: string}>} */
const SIGNS = {
  right: { shape: "M50 4a46 46 0 1 0 0 92 46 46 0 0 0 0-92z", mark: "M28 52l15 15 29-32" },
  wrong: { shape: "M31 5h38l26 26v38L69 95H31L5 69V31z", mark: "M33 33l34 34M67 33L33 67" },
  win: {
    shape: "M14 84L4 28l26 20 20-36 20 36 26-20-10 56z",
    mark: "M30 68h.1M50 68h.1M70 68h.1",
  },
};

/** @param {string} kind */
export const verdictSign = (kind) =>
  h(
    "svg.sign",
    { class: `sign-${kind}`, viewBox: "0 0 100 100", "aria-hidden": true },
    h("path.shape", { d: SIGNS[kind].shape }),
    h("path.mark", { d: SIGNS[kind].mark }),
  );
