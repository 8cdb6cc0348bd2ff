// @ts-check
// The dialog in which scores are typed. It has its own keys, since many phones' number keys lack a minus.

import { send } from "../commands.js";
import { h } from "../dom.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";
import { badge, button, form } from "../parts/widgets.js";
import { change } from "../state.js";
import { decimalSign, nameOf, signed, t, words } from "../words.js";
import { counting, freshCount } from "./count.js";
import { keepTyped, typedIn } from "./kept.js";
import { latest, rowName, scoreIn, sidesOf } from "./pad.js";
import { MAX_TYPED, objectionTo, typedNumber } from "./typed-score.js";

/** @import { Cell, Pad, Typing } from "./pad.js" */

/**
 * @typedef {object} Keypad
 * @property {Cell} cell
 * @property {string} text
 * @property {boolean} corrects the one cell that it was opened for; otherwise it goes on to the round's next blank
 * @property {import("./count.js").Count | null} count while cards are being counted
 */

const ERASE = "⌫";
const OPERATORS = "+−×";

let saving = Promise.resolve(true);

/**
 * One after another, so that two scores for one cell arrive in their order. Resolves to whether it was saved.
 * @type {(pad: Pad, cell: Cell, score: number | null) => Promise<boolean>}
 */
export function saveScore({ id }, { round, seat }, score) {
  const sendIt = () => send({ do: "score", player: seat, round, score }, { id });
  saving = saving.then(sendIt, sendIt);
  return saving;
}

/** @type {(pad: Pad, cell: Cell) => Promise<void>} */
export async function openKeypad(pad, cell) {
  const corrects = pad.over || scoreIn(pad, cell) !== null;
  /** @type {Keypad} */
  const keypad = { cell, text: typedIn(pad, cell), corrects, count: null };
  await openDialog(rowName(pad, cell.round), () => content(latest(pad), keypad));
  if (corrects) keepTyped(pad, cell, ""); // closing it takes a correction back
}

/** @type {(pad: Pad, keypad: Keypad) => unknown} */
function content(pad, keypad) {
  const { cell, text, count } = keypad;
  const player = h("p.row.large", badge(cell.seat), h("span.name", nameOf(pad, cell.seat)));
  if (count) {
    const back = () => change(keypad, { count: null });
    return [player, counting(count, (sum) => takeSum(pad, keypad, sum), back)];
  }
  const [before, score] = [scoreIn(pad, cell), typedNumber(text)];
  const objection = objectionTo(score);
  const input = h("input.typed", {
    value: text,
    placeholder: before === null ? "" : signed(before),
    "aria-label": t("page_pad_score_of", { player: nameOf(pad, cell.seat) }),
    inputmode: "none",
    autocomplete: "off",
    autofocus: true,
    maxlength: MAX_TYPED,
    oninput: (/** @type {Typing} */ { target }) => type(pad, keypad, target.value),
  });
  const result = score === null || signed(score) === text ? "" : `= ${signed(score)}`;
  const blanks = score === null && before !== null;
  return h(
    "div.keypad",
    form(
      () => submit(pad, keypad),
      h("div.row.spread", { "aria-live": "polite" }, player, !objection && h("output.large", result)),
      input,
      h("div.keys", keysOf().map(keyButton(pad, keypad))),
      h(
        "div.choices",
        button([icon("camera"), t("page_pad_count")], () => change(keypad, { count: freshCount() })),
        blanks && button(t("page_pad_blank"), () => save(pad, keypad, null), "danger"),
        !blanks &&
          h("button.primary", { disabled: Boolean(objection) }, score === null ? t("page_pad_skip") : t("page_save")),
      ),
      h("p.objection.wrong", { role: "status" }, objection && words(objection)),
    ),
  );
}

const keysOf = () => [..."789", ERASE, ..."456×", ..."123−", "0", decimalSign(), "00", "+"];

/** @type {(pad: Pad, keypad: Keypad) => (key: string) => unknown} */
const keyButton = (pad, keypad) => (key) =>
  button(key, () => press(pad, keypad, key), /^\d/.test(key) ? "digit" : "sign", {
    "aria-label": key === ERASE ? t("page_pad_erase") : null,
    onmousedown: (/** @type {Event} */ event) => event.preventDefault(), // the field keeps the focus
  });

/** @type {(pad: Pad, keypad: Keypad, key: string) => void} */
function press(pad, keypad, key) {
  const before = scoreIn(pad, keypad.cell);
  const addsToBefore = !keypad.text && before !== null && "+×".includes(key);
  const text = addsToBefore ? signed(before) : keypad.text;
  const replacesOperator = OPERATORS.includes(key) && /[+−×]$/.test(text) && !(key === "−" && text.endsWith("×"));
  const stem = key === ERASE || replacesOperator ? text.slice(0, -1) : text;
  type(pad, keypad, key === ERASE ? stem : (stem + key).slice(0, MAX_TYPED));
  requestAnimationFrame(() => document.querySelector(".keypad .typed")?.scrollTo({ left: 1e6 }));
}

/** @type {(pad: Pad, keypad: Keypad, text: string) => void} */
function type(pad, keypad, text) {
  keepTyped(pad, keypad.cell, text);
  change(keypad, { text });
}

/**
 * After something that was typed, such as `12+` or the sum of another photo, it is one more part of the sum.
 * @type {(pad: Pad, keypad: Keypad, sum: number) => void}
 */
function takeSum(pad, keypad, sum) {
  const { text } = keypad;
  const needsPlus = /[\d.,]$/.test(text) && sum >= 0;
  type(pad, keypad, text + (needsPlus ? "+" : "") + signed(sum));
  change(keypad, { count: null });
  if (!text) submit(pad, keypad);
}

/** @type {(pad: Pad, keypad: Keypad) => void} */
function submit(pad, keypad) {
  const score = typedNumber(keypad.text);
  if (score === null) goOn(pad, keypad);
  else if (!objectionTo(score)) save(pad, keypad, score);
}

/**
 * A round goes on without waiting for the answer. A score that is not saved stays in its cell as typed.
 * @type {(pad: Pad, keypad: Keypad, score: number | null) => Promise<void>}
 */
async function save(pad, keypad, score) {
  const saved = saveScore(pad, keypad.cell, score);
  if (!keypad.corrects) goOn(pad, keypad);
  else if (await saved) closeDialog();
}

/** @type {(pad: Pad, keypad: Keypad) => void} */
function goOn(pad, keypad) {
  const { round, seat: done } = keypad.cell;
  const asListed = sidesOf(pad).flatMap(({ seats }) => seats);
  const seat = asListed
    .slice(asListed.indexOf(done) + 1)
    .find((other) => scoreIn(pad, { round, seat: other }) === null);
  if (keypad.corrects || seat === undefined) closeDialog();
  else change(keypad, { cell: { round, seat }, text: typedIn(pad, { round, seat }) });
}
