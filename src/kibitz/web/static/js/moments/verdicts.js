// @ts-check
// Which announcements get a moment, and what it shows.

import { h } from "../dom.js";
import { GAMES } from "../games/index.js";
import { latestNews, movesACard } from "../parts/news.js";
import { verdictSign } from "../parts/signs.js";
import { range } from "../parts/widgets.js";
import { t, words } from "../words.js";

/** @import { News } from "../parts/news.js" */
/** @import { Signal } from "./signals.js" */
/** @typedef {{kind: string, signal: Signal, milliseconds: number, content: unknown, sentences?: string[]}} Moment */

const VERDICT_MS = 2800;
const SCORE_MS = 5500; // its spheres take three seconds to count
const WIN_MS = 5500;
const CONFETTI = 36;
const GOLDEN_RATIO = 0.618; // its multiples scatter evenly between 0 and 1

/**
 * The last verdict, and then the win that it has brought.
 * @type {(match: any, fresh: News[]) => Moment[]}
 */
export function momentsOf(match, fresh) {
  const batches = [...new Set(fresh.map(({ batch }) => batch))];
  const verdicts = batches.map((batch) => {
    const together = fresh.filter((one) => one.batch === batch);
    return verdict(together) ?? score(match, together);
  });
  const won = match.winners.length > 0 && latestNews(fresh).find(({ signal }) => signal === "win");
  return [verdicts.findLast(Boolean), won && win(won)].filter((one) => !!one);
}

/** @type {(news: News[]) => Moment | null} */
function verdict(news) {
  const told = news.filter(({ signal }) => signal === "right" || signal === "wrong");
  // Of several claims that are judged at once, the last ends the matter. Taking a card as the last one left is no claim.
  const last = told.findLast(({ message }) => message.code !== "leaves_last_left");
  if (!last) return null;
  const texts = [...told.slice(told.indexOf(last)), ...news.filter(movesACard)].map(({ message }) => words(message));
  return rightOrWrong(last.signal === "right", texts);
}

/** @type {(correct: boolean, sentences: string[]) => Moment} */
export function rightOrWrong(correct, sentences) {
  const kind = correct ? "right" : "wrong";
  const shout = t(correct ? "page_moment_right" : "page_moment_wrong");
  const repeated = new RegExp(`^${shout.slice(0, -1)}[.,!] (.)`);
  const texts = sentences.map((text) =>
    h(
      "p",
      text.replace(repeated, (_, initial) => initial.toUpperCase()),
    ),
  );
  const content = signed(kind, h("strong.shout", shout), texts);
  return { kind, signal: kind, milliseconds: VERDICT_MS, content, sentences };
}

/** @type {(match: any, news: News[]) => Moment | null} */
function score(match, news) {
  const scored = /** @type {any} */ (GAMES)[match.game].scored?.(match, news);
  if (!scored) return null;
  return { kind: "score", signal: scored.gained ? "right" : "wrong", milliseconds: SCORE_MS, content: scored.content };
}

/** @type {(news: News) => Moment} */
const win = ({ message }) => ({
  kind: "win",
  signal: "win",
  milliseconds: WIN_MS,
  content: signed("win", h("strong.shout", words(message))),
});

/** @type {(kind: string, ...texts: unknown[]) => unknown} */
const signed = (kind, ...texts) => h("div.signed", verdictSign(kind), h("div.said", texts));

export function confetti() {
  /** @param {number} index */
  const piece = (index) => {
    const style = { "--across": (index + 0.5) / CONFETTI, "--late": (index * GOLDEN_RATIO) % 1 };
    return h("span", { style });
  };
  return h("div.confetti", range(CONFETTI).map(piece));
}
