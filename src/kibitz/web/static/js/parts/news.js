// @ts-check
// The referee's announcements.

import { h } from "../dom.js";
import { words } from "../words.js";
import { icon } from "./icons.js";
import { section } from "./widgets.js";

/** @typedef {{code: string, values: Record<string, any>}} Message */
/** @typedef {{number: number, batch: number, message: Message, signal: string, seat: number | null}} News */

const NEWS_SHOWN = 3;
const MOVES_A_CARD = /^leaves_card_(to|handed)/; // after an overrule, that is what the table has to do
/** @type {Record<string, string>} */
const SIGNS = { right: "right", wrong: "close", win: "crown" };

/**
 * Those that were announced last, together.
 * @param {News[]} news
 */
export const latestNews = (news) => news.filter(({ batch }) => batch === news.at(-1)?.batch);

/** @param {News} one */
export const movesACard = ({ message }) => MOVES_A_CARD.test(message.code);

/** @param {News} one */
export const newsText = ({ message, signal }) => [SIGNS[signal] && icon(SIGNS[signal]), words(message)];

/** @param {{news: News[]}} view */
export function newsCard({ news }) {
  const start = news.findLastIndex(({ message }) => message.code === "match_started");
  const items = news
    .slice(Math.max(start, news.length - NEWS_SHOWN, 0))
    .map((one) => h("li", { key: one.number }, newsText(one)));
  return items.length > 0 && section(null, h("ul.news", { "aria-live": "polite" }, items));
}
