// @ts-check
// The score pad among the games. The page starts pads beside the table; a program may also start one at it.

import { h } from "../dom.js";
import { entry } from "./entry.js";
import { padSheet } from "./sheet.js";

const TALLY = "M12 30h76M50 12v76M20 44v22M27 44v22M34 44v22M41 44v22M15 62l31-14M62 44v22M69 44v22M76 44v22";

export const pad = {
  rules: "page_rules_pad",
  startsAt: "/pad",
  listsTotals: true,

  art: () =>
    h(
      "span.art",
      h(
        "svg",
        { viewBox: "-2 -2 104 104", "aria-hidden": true },
        h("rect.stock", { width: 100, height: 100, rx: 3 }),
        h("path.tally", { d: TALLY }),
      ),
    ),

  play: (/** @type {any} */ { match, you }) => you.admitted && !match.over && entry(match, true),
  sheet: padSheet,
};
