// @ts-check
// The round that is being written: each player's cell and total.

import { h } from "../dom.js";
import { icon } from "../parts/icons.js";
import { badge, button, iconButton } from "../parts/widgets.js";
import { change, scratch } from "../state.js";
import { nameOf, signed, t } from "../words.js";
import { finish } from "./finish.js";
import { typedIn } from "./kept.js";
import { openKeypad } from "./keypad.js";
import { cellName, lastRound, playing, rowName, scoreIn, sidesOf, totalText } from "./pad.js";

/** @import { Cell, Pad, Side } from "./pad.js" */

/** @type {(subject: string) => {round: number | null}} */
const turnedTo = scratch(() => ({ round: null }));

/**
 * The last round that has been begun, or the next once it is full. Someone who sits one out does not hold it up.
 * @param {Pad} pad
 */
function roundDue(pad) {
  const begun = pad.points.findLastIndex((row) => row.some((score) => score !== null)) + 1;
  const isFull = playing(pad).every((seat) => scoreIn(pad, { round: begun, seat }) !== null);
  return Math.min(lastRound(pad), !begun || isFull ? begun + 1 : begun);
}

/** @type {(pad: Pad, editable: boolean) => unknown} */
export function entry(pad, editable) {
  const due = roundDue(pad);
  const turned = turnedTo(`${pad.id} ${due}`);
  const round = Math.min(turned.round ?? due, lastRound(pad));
  const writes = editable && !pad.over && pad.totals !== null;
  const turnTo = (/** @type {number} */ other) => () => change(turned, { round: other });
  const reached = Boolean(pad.sheet.at_target?.length) || !pad.totals || pad.sheet.round > lastRound(pad);
  const style = { "--digits": Math.max(3, ...(pad.totals ?? []).map((total) => signed(total).length)) };
  return [
    h(
      "section.card.pad-entry",
      { style },
      writes &&
        h(
          "div.row.spread",
          iconButton("west", t("page_pad_previous_row"), turnTo(round - 1), { disabled: round <= 1 }),
          h("h2", rowName(pad, round), pad.options.rounds && ` / ${pad.options.rounds}`),
          iconButton("east", t("page_pad_next_row"), turnTo(round + 1), { disabled: round >= lastRound(pad) }),
        ),
      h(
        "ul",
        sidesOf(pad).map((side) => [
          side.isTeam && teamLine(pad, side),
          side.seats.map((seat) => playerLine(pad, { round, seat }, writes)),
        ]),
      ),
    ),
    editable && !pad.over && button(t("page_finish"), () => finish(pad), reached && "primary big start"),
  ];
}

/** @type {(pad: Pad, side: Side) => unknown} */
function teamLine(pad, { name, seats }) {
  return h("li.row.team", h("span.name", name), pad.totals && h("strong.sum", totalText(pad, seats)));
}

/** @type {(pad: Pad, cell: Cell, writes: boolean) => unknown} */
function playerLine(pad, cell, writes) {
  const { seat } = cell;
  return h(
    "li.row",
    { key: seat },
    pad.winners.includes(seat) ? icon("crown") : badge(seat),
    h("span.name", nameOf(pad, seat)),
    writes && cellButton(pad, cell),
    pad.totals && h("strong.sum", h("span.unseen", `${t("page_total")} `), totalText(pad, [seat])),
  );
}

/** @type {(pad: Pad, cell: Cell) => unknown} */
function cellButton(pad, cell) {
  const score = scoreIn(pad, cell);
  const unsaved = score === null && typedIn(pad, cell);
  const shown = score === null ? unsaved : signed(score);
  const label = [cellName(pad, cell), shown, unsaved && t("page_pad_unsaved")].filter(Boolean).join(", ");
  const content = shown ? [shown, unsaved && h("small", t("page_pad_unsaved"))] : h("span.muted", t("page_score"));
  return button(content, () => openKeypad(pad, cell), ["slot", unsaved && "unsaved"].filter(Boolean).join(" "), {
    "aria-label": label,
  });
}
