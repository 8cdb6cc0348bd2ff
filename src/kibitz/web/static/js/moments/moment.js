// @ts-check
// A verdict or a win takes the whole screen for a moment. A question and the "Stop!" buttons stay in front of it.

import { h } from "../dom.js";
import { scaledToFit } from "../parts/fit.js";
import { redraw } from "../state.js";
import { words } from "../words.js";
import { signal } from "./signals.js";
import { confetti, momentsOf, rightOrWrong } from "./verdicts.js";

/** @import { Moment } from "./verdicts.js" */

const IN_FRONT = ".stage > .asks, .stage > .stops, .stage > .card-check, .gestures:has(button)"; // as in moment.css
const COUNTING_MS = 3800; // until a score's result has been seen
const MOST_WAITING = 4; // the rest of a round of four, and a win

/** @type {Moment[]} the first is the one that is shown */
let queue = [];
let shownSoFar = 0;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;
/** @type {ReturnType<typeof setTimeout> | null} while the spheres of the shown score are counted */
let counting = null;

/**
 * Starts the moments for what is new in `view`.
 * @param {any} before the view that this page showed until now
 * @param {any} view
 */
export function markVerdicts(before, view) {
  const known = new Set(before.news.map((/** @type {object} */ one) => JSON.stringify(one)));
  const fresh = view.news.filter((/** @type {object} */ one) => !known.has(JSON.stringify(one)));
  const moments = view.match ? momentsOf(view.match, fresh) : [];
  const takenBack = fresh.length > 0 && view.match?.log.at(-1)?.do === "undo";
  // Once the next card lies there, the race for its axes is on.
  const isNextRound = view.match?.sheet.rounds?.length > before.match?.sheet.rounds?.length;
  const outdated = isNextRound && queue[0]?.kind === "score" && !moments.length;
  if (takenBack || outdated || view.match?.id !== before.match?.id) play([]);
  else if (moments.length && document.querySelector(".stage")) start(moments);
}

/**
 * A verdict replaces the one before it, but a score waits until the spheres of the last have been counted.
 * @param {Moment[]} moments
 */
function start(moments) {
  const [shown, ...waiting] = queue;
  if (counting !== null) queue = [shown, ...[...waiting, ...moments].slice(-MOST_WAITING)];
  else play(moments);
}

/**
 * For a verdict outside a match.
 * @type {(correct: boolean, text: string) => void}
 */
export const markVerdict = (correct, text) => play([rightOrWrong(correct, [text])]);

/** @param {Moment[]} moments */
function play(moments) {
  clearTimeout(timer);
  clearTimeout(counting ?? undefined);
  queue = moments;
  counting = queue[0]?.kind === "score" ? setTimeout(counted, COUNTING_MS) : null;
  shownSoFar += 1;
  if (queue.length) {
    signal(queue[0].signal);
    timer = setTimeout(next, queue[0].milliseconds);
  }
  redraw();
}

const next = () => play(queue.slice(1));

function counted() {
  counting = null;
  if (queue[1]?.kind === "score") next();
}

/**
 * A tap on it goes on, and never reaches a button that it hides. Screen readers get the same from the news.
 * @param {any} view
 * @param {boolean} atTable whether the table is behind it
 */
export function moment({ match, question, waiting }, atTable) {
  const [shown] = queue;
  if (!shown) return null;
  // After a foul the prompt repeats the rule that was broken.
  const prompt = (shown.sentences ?? []).reduce((rest, said) => rest.replace(said, ""), words(waiting));
  return h(
    "div.moment",
    { key: shownSoFar, class: `moment-${shown.kind}`, "aria-hidden": true, onclick: next, mounted: keepClear },
    shown.kind === "win" && confetti(),
    h(
      "div.free",
      scaledToFit(shown.content),
      atTable && !question && !match?.over && prompt && h("p.then", prompt),
      h("span.time-left", { style: { "animation-duration": `${shown.milliseconds}ms` } }),
    ),
  );
}

/**
 * Keeps the verdict in the tallest part of the screen that nothing stands in front of.
 * @param {HTMLElement} node
 */
function keepClear(node) {
  const place = () => {
    if (!node.isConnected) return;
    const boxes = [...document.querySelectorAll(IN_FRONT)].map((one) => one.getBoundingClientRect());
    const onScreen = (/** @type {number} */ y) => Math.max(0, Math.min(y, innerHeight));
    const tops = [0, ...boxes.map((box) => onScreen(box.bottom))];
    const bottoms = [...boxes.map((box) => onScreen(box.top)), innerHeight];
    const heights = tops.map((top, index) => bottoms[index] - top);
    const tallest = heights.indexOf(Math.max(...heights));
    node.style.setProperty("--top", `${tops[tallest]}px`);
    node.style.setProperty("--height", `${heights[tallest]}px`);
    requestAnimationFrame(place);
  };
  queueMicrotask(place);
}

addEventListener("keydown", () => queue.length && next());
