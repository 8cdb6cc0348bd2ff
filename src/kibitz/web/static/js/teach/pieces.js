// @ts-check
// Names the pieces of a start position in few taps: it counts each kind down, and copies one side to the other.

import { h } from "../dom.js";
import { board, legend, piece, pieceName } from "../games/mirror-board.js";
import { button, chip } from "../parts/widgets.js";
import { change } from "../state.js";
import { t } from "../words.js";
import { edit, undoButton } from "./undo.js";

/** @typedef {import("./undo.js").Undoable & {rows: string[], brush: string, touched?: boolean}} Position */

/**
 * What the rulebook gives each side. Other numbers are allowed, since an edition may differ.
 * @type {Record<string, number>}
 */
const IN_THE_BOX = { L: 4, N: 3, M: 2, l: 4, n: 3, m: 2 };

/** @type {(rows: string[], letter: string) => number} */
const lacking = (rows, letter) => IN_THE_BOX[letter] - [...rows.join("")].filter((one) => one === letter).length;
/** @type {(letter: string) => string | null} */
const sideOf = (letter) => (letter === "." ? null : letter === letter.toUpperCase() ? "gold" : "blue");

/** @param {Position} work */
export function pieceNamer(work) {
  /** @type {(name: string, row: number, column: number) => object} */
  const square = (_, row, column) => ({ tap: () => put(work, row, column) });
  /** @param {string} letter */
  const brush = (letter) => {
    const left = lacking(work.rows, letter);
    const count = h("span.left", { "aria-hidden": true }, left === 0 ? "✓" : left > 0 ? left : `+${-left}`);
    return chip(
      letter === "." ? pieceName(letter) : [piece(letter), count],
      work.brush === letter,
      () => change(work, { brush: letter }),
      { "aria-label": pieceName(letter) },
    );
  };
  const left = lacking(work.rows, work.brush);
  return [
    h(
      "div.stack.brushes",
      h("div.chips", [..."LNMlnm."].map(brush), undoButton(work)),
      h(
        "p.asked",
        { "aria-live": "polite" },
        left > 0 && t("page_pieces_left", { piece: pieceName(work.brush), left }),
      ),
    ),
    board(work.rows, /** @type {any} */ (square)),
    copyButtons(work),
    legend(),
  ];
}

/** @type {(work: Position, row: number, column: number) => void} */
function put(work, row, column) {
  const rows = work.rows.with(row, [...work.rows[row]].with(column, work.brush).join(""));
  const nextKind = Object.keys(IN_THE_BOX).find((letter) => lacking(rows, letter) > 0);
  const brush = lacking(rows, work.brush) === 0 && nextKind ? nextKind : work.brush;
  edit(work, { rows, brush, touched: true });
}

/**
 * Offered once one side is named and the other is not, in each way that fits where the other's pieces were found.
 * @param {Position} work
 */
function copyButtons(work) {
  const all = work.rows.join("");
  const [gold, blue] = [/[LNM]/.test(all) && !all.includes("G"), /[lnm]/.test(all) && !all.includes("g")];
  if (gold === blue) return null;
  const [from, to] = gold ? ["gold", "blue"] : ["blue", "gold"];
  /** @type {(rows: string[]) => string} */
  const places = (rows) => [...rows.join("")].map((letter) => Number(sideOf(letter) === to)).join("");
  /** @type {(rows: string[]) => boolean} */
  const fits = (rows) => !places(work.rows).includes("1") || places(rows) === places(work.rows);
  const [mirrored, turned] = [false, true].map((halfTurn) => copied(work.rows, from, halfTurn));
  /** @type {(code: string, rows: string[]) => unknown} */
  const offer = (code, rows) =>
    fits(rows) && button(t(code, { from, to }), () => edit(work, { rows, touched: true }), "primary");
  return h(
    "div.choices",
    { mounted: (/** @type {Element} */ node) => node.scrollIntoView({ block: "nearest" }) },
    offer("page_copy_mirrored", mirrored),
    String(turned) !== String(mirrored) && offer("page_copy_turned", turned),
  );
}

/** @type {(rows: string[], side: string, halfTurn: boolean) => string[]} */
function copied(rows, side, halfTurn) {
  const opposite = rows.toReversed().map((row) => (halfTurn ? [...row].reverse() : [...row]));
  /** @type {(own: string, facing: string) => string} */
  const square = (own, facing) => {
    if (sideOf(own) === side) return own;
    if (sideOf(facing) !== side) return ".";
    return side === "gold" ? facing.toLowerCase() : facing.toUpperCase();
  };
  return rows.map((line, row) => [...line].map((own, column) => square(own, opposite[row][column])).join(""));
}
