// @ts-check
// A score as a child would count it: red and blue cancel in pairs, what is left and green count up, and yellow down.

import { h } from "../dom.js";
import { range } from "../parts/widgets.js";
import { signed, t } from "../words.js";
import { sphereSample } from "./reflection-card.js";

const MOST_DRAWN = 16; // in one line; more are given as a number

/** @typedef {{red: number, blue: number, green: number, yellow: number}} Seen */

/**
 * @param {Seen} seen the spheres in front of the mirror and in it
 * @param {number} score
 */
export function tally(seen, score) {
  const { red, blue, green, yellow } = seen;
  const pairs = Math.min(red, blue);
  const [colour, left] = red > blue ? ["red", red - pairs] : ["blue", blue - pairs];
  const pair = () => h("span.pair", sphereSample("red"), sphereSample("blue"));
  return h(
    "div.tally-of-spheres",
    { role: "img", "aria-label": t("page_tally", { pairs, colour, left, green, yellow, score: signed(score) }) },
    pairs > 0 && line("cancelled", pairs, pair, "0"),
    left > 0 && line("left-over", left, () => sphereSample(colour), `+${left}`),
    green > 0 && line("added", green, () => sphereSample("green"), `+${green}`),
    yellow > 0 && line("taken-off", yellow, () => sphereSample("yellow"), signed(-yellow)),
    h("strong.result", `= ${signed(score)}`),
  );
}

/** @type {(kind: string, count: number, draw: () => unknown, worth: string) => unknown} */
function line(kind, count, draw, worth) {
  const things = count > MOST_DRAWN ? [`${count} ×`, draw()] : range(count).map(draw);
  return h("div.line", { key: kind, class: kind }, h("span.things", things), h("span.worth", worth));
}
