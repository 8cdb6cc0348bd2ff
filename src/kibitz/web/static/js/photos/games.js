// @ts-check
// The games that are judged from photos: the button's label, how to hold the phone, and a quick check's details.

import { h } from "../dom.js";
import { signed, t, word } from "../words.js";

/** @typedef {{towards: number | null, scores: number[]}} Half */
/** @typedef {{number: number, token: string | null, left: Half, right: Half}} Axis */

/** @type {Record<string, {label: string, advice: string, details?: (check: any) => unknown}>} */
export const PHOTO_GAMES = {
  reflection: { label: "page_photograph_card", advice: "page_hold_reflection", details: axisScores },
  leaves: { label: "page_photograph_claim", advice: "page_hold_leaves" },
};

/** @param {{axes: Axis[]}} check */
function axisScores({ axes }) {
  const half = (/** @type {Half} */ { towards, scores }) =>
    h(
      "td",
      h("small", towards === null ? t("reflection_towards_edge") : t("reflection_towards", { axis: towards })),
      h(
        "strong",
        scores.map(signed).reduce((one, other) => t("page_check_or", { one, other })),
      ),
    );
  const row = (/** @type {Axis} */ { number, token, left, right }) =>
    h(
      "tr",
      { class: token && "taken" },
      h("th", { scope: "row" }, token && h("small", word(token)), h("strong", `${t("page_axis")} ${number}`)),
      half(left),
      half(right),
    );
  const takenFirst = [...axes.filter(({ token }) => token), ...axes.filter(({ token }) => !token)];
  return h("table.sheet.axis-scores", h("caption", t("page_check_scores")), h("tbody", takenFirst.map(row)));
}
