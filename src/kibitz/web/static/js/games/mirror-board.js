// The board of Mirror, Mirror, always drawn and never photographed, and an editor for its positions.

import { h } from "../dom.js";
import { chip, range } from "../parts/widgets.js";
import { change } from "../state.js";
import { t, word } from "../words.js";

export const SEALS = ["yellow", "blue", "red"];
export const SIDES = ["gold", "blue"];
const KINDS = { l: "lady", n: "knight", m: "master" };
const SHAPES = {
  lady: "M7 22L5 10l6 5 5-8 5 8 6-5-2 12zM7 24h18v2H7z",
  knight: "M10 26c0-5 5-7 5-11l-6 3-3-3 7-7 1-3 3 2c7 1 8 10 8 19z",
  master: "M16 5l6 16h5v4H5v-4h5z",
};
const SEAL_SHAPES = { yellow: "M8 1l7 13H1z", blue: "M2 2h12v12H2z", red: "M8 15C-4 7 4-2 8 4c4-6 12 3 0 11z" };

const isGold = (letter) => letter === letter.toUpperCase();

export function letterOf(kind, side) {
  const letter = Object.keys(KINDS).find((one) => KINDS[one] === kind);
  return side === 0 ? letter.toUpperCase() : letter;
}

/** G and g are pieces of which only the side is known. */
export function piece(letter) {
  const kind = KINDS[letter.toLowerCase()];
  return h(
    "svg.piece",
    { class: isGold(letter) ? "gold" : "blue", viewBox: "0 0 32 32", "aria-hidden": true },
    h("rect", { x: 1, y: 1, width: 30, height: 30, rx: isGold(letter) ? 15 : 5 }),
    kind ? h("path", { d: SHAPES[kind] }) : h("text", { x: 16, y: 17 }, "?"),
  );
}

export const seal = (colour) =>
  h("svg.seal", { class: colour, viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: SEAL_SHAPES[colour] }));

export function pieceName(letter) {
  if (letter === ".") return t("page_empty_square");
  return t("page_piece", { side: SIDES[isGold(letter) ? 0 : 1], kind: KINDS[letter.toLowerCase()] ?? "?" });
}

/** `look(square)` may give that square's `marks` (classes), `seals`, `note`, `called` (its name) and `tap`. */
export function board(rows, look = () => ({}), { flipped = false, a1Dark = true } = {}) {
  const [ranks, files] = [rows.length, rows[0].length];
  const square = (row, column) => {
    const [name, letter] = [String.fromCharCode(97 + column) + (ranks - row), rows[row][column]];
    const { marks, seals = [], note, called, tap } = look(name, row, column);
    const label = [`${name}: ${pieceName(letter)}`, called, ...seals.map(word), note].filter(Boolean).join(", ");
    const dark = (ranks - 1 - row + column) % 2 === (a1Dark ? 0 : 1);
    return h(
      tap ? "button.square" : "div.square",
      {
        key: name,
        class: [dark && "dark", ...(marks ?? [])],
        "aria-label": label,
        onclick: tap,
        ...(tap ? { type: "button" } : { role: "img" }),
      },
      letter !== "." && piece(letter),
      h("span.seals", seals.map(seal)),
      called ? h("span.called", { class: note && "with-note" }, [...called][0]) : note && h("span.noted"),
    );
  };
  const order = (count) => (flipped ? range(count).reverse() : range(count));
  const edge = (text) => h("span.edge", { "aria-hidden": true }, text);
  return h(
    "div.board",
    { role: "group", "aria-label": t("page_board"), style: { "--files": files, "--ranks": ranks } },
    order(ranks).map((row) => [edge(ranks - row), order(files).map((column) => square(row, column))]),
    edge(""),
    order(files).map((column) => edge(String.fromCharCode(97 + column))),
  );
}

/** Changes `draft.rows`: a tap puts the chosen piece, `draft.brush`, on a square. `draft.painted` is told of it. */
export function positionEditor(draft, options) {
  const paint = (square, row, column) => ({
    tap() {
      draft.painted?.(square, draft.rows[row][column], draft.brush);
      const rows = draft.rows.map((line, index) =>
        index === row ? line.slice(0, column) + draft.brush + line.slice(column + 1) : line,
      );
      change(draft, { rows });
    },
  });
  const brush = (letter) =>
    chip(
      letter === "." ? pieceName(letter) : piece(letter),
      draft.brush === letter,
      () => change(draft, { brush: letter }),
      { "aria-label": pieceName(letter) },
    );
  return [h("div.chips.brushes", [..."LNMlnm."].map(brush)), legend(), board(draft.rows, paint, options)];
}

export function legend() {
  return h(
    "p.legend",
    [..."LNM"].map((letter) => h("span.row", piece(letter), word(KINDS[letter.toLowerCase()]))),
  );
}
