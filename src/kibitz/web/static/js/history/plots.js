// @ts-check
// The history's plots. Each says in words what it shows, or stands beside its numbers.

import { h } from "../dom.js";
import { range } from "../parts/widgets.js";
import { t } from "../words.js";
import { average, day, monthAfter, monthName, score } from "./numbers.js";

const WIDTH = 300; // about what a card has on a phone of 360 pixels, so that no text shrinks
const DIGIT = 7.5; // the widest that one is drawn
const COLUMN = { least: 25, top: 16, floor: 96, height: 130 };
const SCATTER = { top: 10, floor: 130, height: 156, right: 8 };

/**
 * A bar of the whole width, filled from the left with each share in turn.
 * @param {[kind: string, share: number][]} parts
 */
export function bar(...parts) {
  let start = 0;
  const piece = (/** @type {[string, number]} */ [kind, share]) => {
    start += share;
    return h("rect", { class: kind, x: 100 * (start - share), width: 100 * share, height: 1 });
  };
  return h("svg.bar", { viewBox: "0 0 100 1", preserveAspectRatio: "none", "aria-hidden": true }, parts.map(piece));
}

/**
 * A column for each month up to the last that has plays. With `showsWins` its lower part is the wins.
 * @type {(months: import("./shapes.js").Month[], showsWins: boolean) => unknown}
 */
export function monthsPlot(months, showsWins) {
  const widest = DIGIT * String(Math.max(...months.map(({ plays }) => plays))).length + 2;
  const count = Math.floor(WIDTH / Math.max(COLUMN.least, widest));
  const shown = range(count)
    .map((index) => monthAfter(months[months.length - 1].month, index + 1 - count))
    .map((month) => months.find((one) => one.month === month) ?? { month, plays: 0, wins: 0 });
  const [step, most] = [WIDTH / count, Math.max(...shown.map(({ plays }) => plays))];
  const tall = (/** @type {number} */ plays) => (plays / most) * (COLUMN.floor - COLUMN.top);

  /** @type {(month: import("./shapes.js").Month, index: number) => unknown} */
  const column = ({ month, plays, wins }, index) => {
    const middle = (index + 0.5) * step;
    /** @type {(kind: string, part: number) => unknown} */
    const block = (kind, part) =>
      h("rect", { class: kind, x: middle - 9, width: 18, y: COLUMN.floor - tall(part), height: tall(part) });
    const startsYear = month.endsWith("-01") ? index < count - 1 : index === 0 && !month.endsWith("-12");
    return [
      block(showsWins ? "rest" : "won", plays),
      showsWins && block("won", wins),
      plays > 0 && h("text", { x: middle, y: COLUMN.floor - tall(plays) - 8 }, plays),
      h("text.tick", { x: middle, y: COLUMN.floor + 10 }, monthName(month, { month: "short" }).slice(0, 3)),
      startsYear && h("text.tick.from", { x: index * step + 2, y: COLUMN.floor + 25 }, month.slice(0, 4)),
    ];
  };
  const told = shown
    .filter(({ plays }) => plays)
    .map(({ month, plays, wins }) => {
      const results = [t("page_plays_count", { plays }), ...(showsWins ? [t("page_wins_count", { wins })] : [])];
      return `${monthName(month)}: ${results.join(", ")}`;
    });
  return [
    picture(COLUMN.height, told, level(0, COLUMN.floor, "grid"), shown.map(column)),
    showsWins && legend(["won", t("page_was_won")], ["rest", t("page_not_won")]),
  ];
}

/**
 * Every score of these plays, the oldest on the left, and the average of all plays.
 * @type {(plays: { played_at: number, scores: (number | null)[], winners: number[] }[], mean: number) => unknown}
 */
export function scoresPlot(plays, mean) {
  const scoresOf = (/** @type {(typeof plays)[0]} */ play) => play.scores.filter((one) => one !== null);
  const all = [mean, ...plays.flatMap(scoresOf)];
  const [low, high] = [Math.floor(Math.min(...all)), Math.ceil(Math.max(...all))];
  const left = DIGIT * Math.max(score(low).length, score(high).length) + 6;
  const x = (/** @type {number} */ index) => left + ((index + 0.5) / plays.length) * (WIDTH - left - SCATTER.right);
  const y = (/** @type {number} */ value) =>
    SCATTER.floor - (high > low ? (value - low) / (high - low) : 0.5) * (SCATTER.floor - SCATTER.top);
  const axis = (/** @type {number} */ value) => [
    level(left, y(value), "grid"),
    h("text.tick.end", { x: left - 4, y: y(value) }, score(value)),
  ];

  /** @type {(play: (typeof plays)[0], index: number) => unknown} */
  const dots = (play, index) => {
    const seats = range(play.scores.length).filter((seat) => play.scores[seat] !== null);
    const won = (/** @type {number} */ seat) => play.winners.includes(seat);
    const [from, to] = [Math.min(...scoresOf(play)), Math.max(...scoresOf(play))];
    return [
      h("line.span", { x1: x(index), x2: x(index), y1: y(from), y2: y(to) }),
      [...seats.filter((seat) => !won(seat)), ...seats.filter(won)].map((seat) =>
        h("circle", { class: won(seat) ? "won" : "rest", cx: x(index), cy: y(play.scores[seat] ?? 0), r: 4 }),
      ),
    ];
  };
  const dateLine = SCATTER.height - 8;
  return [
    picture(
      SCATTER.height,
      plays.map((play) => `${day(play.played_at)}: ${scoresOf(play).map(score).join(" · ")}`),
      [...new Set([low, Math.round((low + high) / 2), high])].map(axis),
      level(left, y(mean), "mean"),
      plays.map(dots),
      h("text.tick.from", { x: left, y: dateLine }, day(plays[0].played_at)),
      h("text.tick.end", { x: WIDTH - 1, y: dateLine }, day(plays[plays.length - 1].played_at)),
    ),
    legend(["won", t("page_was_won")], ["rest", t("page_not_won")], ["mean", `${t("page_average")} ${average(mean)}`]),
  ];
}

/** @type {(height: number, told: string[], ...content: unknown[]) => unknown} */
const picture = (height, told, ...content) =>
  h("svg.chart", { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": told.join("; ") }, content);

/** @type {(from: number, y: number, kind: string) => unknown} */
const level = (from, y, kind) => h("line", { class: kind, x1: from, x2: WIDTH, y1: y, y2: y });

/** @param {[kind: string, label: string][]} keys */
const legend = (...keys) =>
  h(
    "p.chart-key.muted",
    { "aria-hidden": true },
    keys.map(([kind, label]) => h("span", h("i", { class: kind }), label)),
  );
