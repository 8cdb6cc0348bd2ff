// @ts-check
// The plays that fit a filter, the last played first, a page at a time.

import { loading, resource } from "../api.js";
import { h } from "../dom.js";
import { button } from "../parts/widgets.js";
import { change, scratch } from "../state.js";
import { dateOf, nameOf, outcomeOf, t, titleOf } from "../words.js";
import { score } from "./numbers.js";
import { artOf } from "./rows.js";

/** @import { Filter } from "./shapes.js" */

const TITLE_IN_A_ROW = 32; // characters, so that who won stays in sight
const pagesOf = scratch(() => ({ count: 1 }));

/**
 * Changes whenever the match at the table does.
 * @param {any} view
 */
export const progress = ({ match }) => JSON.stringify([match?.id, match?.log.at(-1)?.seq, match?.players]);

/** @param {Filter & { after?: string }} filter */
function queryOf(filter) {
  const given = Object.entries(filter).filter(([, value]) => value !== undefined && value !== "");
  return String(new URLSearchParams(given.map(([key, value]) => [key, String(value)])));
}

/** @type {(view: any, filter: Filter & { after?: string }) => any} */
export const pageOfPlays = (view, filter) => resource(`/plays?${queryOf(filter)}`, progress(view));

/** @type {(view: any, filter: Filter) => unknown} */
export function playsList(view, filter) {
  /** @type {any[]} */
  const plays = [];
  const pages = pagesOf(queryOf(filter));
  let page = pageOfPlays(view, filter);
  for (let count = 1; page.data; count += 1) {
    plays.push(...page.data.plays);
    if (count === pages.count || page.data.next === null) break;
    page = pageOfPlays(view, { ...filter, after: page.data.next });
  }
  const none = queryOf(filter) ? t("page_no_plays_found") : t("page_no_matches");
  return [
    plays.length > 0 && h("ul.list.plays", plays.map(playRow)),
    !page.data && h("p.muted", loading(page)),
    page.data && !plays.length && h("p.muted", { role: "status" }, none),
    page.data?.next && button(t("page_older"), () => change(pages, { count: pages.count + 1 })),
  ];
}

/** @param {string} title */
function shortened(title) {
  const letters = [...title];
  return letters.length > TITLE_IN_A_ROW ? `${letters.slice(0, TITLE_IN_A_ROW).join("").trimEnd()}…` : title;
}

/** @param {any} play */
function playRow(play) {
  /** @type {(points: number | null, seat: number) => string} */
  const player = (points, seat) => nameOf(play, seat) + (points === null ? "" : `\u00a0${score(points)}`);
  const text = h(
    "div",
    h("strong.clamped", `${shortened(titleOf(play))}: ${outcomeOf(play)}`),
    h("div.clamped", play.scores.map(player).join(" · ")),
    play.note && h("small.note", play.note),
    h("small.muted", dateOf(play)),
  );
  const href = play.parallel && !play.over ? `#/pad/${play.id}` : `#/match/${play.id}`;
  return h("li", { key: play.id }, h("a", { href }, artOf(play), text));
}
