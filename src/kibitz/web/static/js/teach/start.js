// The wizard's step for the size of the board and its start position.

import { h } from "../dom.js";
import { range, stepper } from "../parts/widgets.js";
import { t } from "../words.js";
import { pieceNamer } from "./pieces.js";
import { edit } from "./undo.js";

const SIDES = { least: 3, most: 16 };

const sized = (rows, files, ranks) => range(ranks).map((row) => (rows[row] ?? "").padEnd(files, ".").slice(0, files));

export const startStep = {
  key: "start",
  prompt: "page_teach_start",
  tapsIn: "photo",
  fresh: () => ({ rows: sized([], 6, 8), brush: "L" }),

  // The camera tells the sides apart but not the kinds, and a kind left at a default would make for wrong verdicts.
  propose: (work, rows) => (work.rows = rows.map((row) => row.replace(/[A-Z]/g, "G").replace(/[a-z]/g, "g"))),

  value: ({ rows }) => (/[LNM]/.test(rows) && /[lnm]/.test(rows) && !/g/i.test(rows) ? rows : null),

  draw(work, lesson) {
    const [files, ranks] = [work.rows[0].length, work.rows.length];
    const resize = (...size) => edit(work, { rows: sized(work.rows, ...size), touched: true });
    return [
      pieceNamer(work),
      stepper(t("page_files"), files, (value) => resize(value, ranks), SIDES),
      stepper(t("page_ranks"), ranks, (value) => resize(files, value), SIDES),
      h("img.photo", { src: lesson.work.photo.photo, alt: t("page_your_photo") }),
    ];
  },
};
