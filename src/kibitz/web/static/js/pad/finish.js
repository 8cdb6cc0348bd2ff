// @ts-check
// Ending a pad, and saying who won: by the totals, a tie-break, a team, everyone or no one.

import { send } from "../commands.js";
import { h } from "../dom.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { steady } from "../parts/steady.js";
import { badge, button, chip } from "../parts/widgets.js";
import { change } from "../state.js";
import { nameOf, signed, t } from "../words.js";
import { typedIn } from "./kept.js";
import { openKeypad, saveScore } from "./keypad.js";
import { blankCells, lastRound, latest, playing, rowName, scoreIn, sidesOf, totalOf } from "./pad.js";
import { objectionTo, typedNumber } from "./typed-score.js";

/** @import { Cell, Pad, Side } from "./pad.js" */
/** @typedef {{winners: number[] | null}} Choice null until the person has chosen */

const BLANKS_NAMED = 3;

/**
 * First saves what has been typed on this phone.
 * @param {Pad} pad
 */
export async function finish(pad) {
  const rounds = Array.from({ length: lastRound(pad) }, (_, index) => index + 1);
  const cells = rounds.flatMap((round) => playing(pad).map((seat) => ({ round, seat })));
  for (const cell of cells.filter((one) => scoreIn(pad, one) === null)) {
    const score = typedNumber(typedIn(pad, cell));
    if (objectionTo(score)) return openKeypad(pad, cell);
    if (score !== null && !(await saveScore(pad, cell, score))) return;
  }
  chooseWinners(pad);
}

/** @param {Pad} pad */
export function chooseWinners(pad) {
  /** @type {Choice} */
  const choice = { winners: null };
  openDialog(t("page_pad_who_won"), () => content(latest(pad), choice));
}

/**
 * Null where only the players can say.
 * @type {(pad: Pad) => number[] | null}
 */
function proposedWinners(pad) {
  if (pad.over) return pad.winners;
  return pad.sheet.leaders?.length ? pad.sheet.leaders : null;
}

/** @type {(pad: Pad, choice: Choice) => unknown} */
function content(pad, choice) {
  const winners = choice.winners ?? proposedWinners(pad);
  const blanks = pad.over ? [] : blankCells(pad);
  const everyone = playing(pad);
  const choose = (/** @type {number[]} */ seats) => () => change(choice, { winners: seats });
  const hasWon = (/** @type {number[]} */ seats) => seats.every((seat) => winners?.includes(seat));
  /** @type {(side: Side) => unknown} */
  const sideChip = ({ name, seats, isTeam }) => {
    const others = (winners ?? []).filter((seat) => !seats.includes(seat));
    const total = totalOf(pad, seats);
    const label = [!isTeam && badge(seats[0]), h("span.name", name), total !== null && h("strong.sum", signed(total))];
    return chip(label, hasWon(seats), choose(hasWon(seats) ? others : [...others, ...seats]));
  };
  // Unless the person has chosen, the winners go on following the totals when a score is corrected.
  const mightCrownBlank = !pad.options.skip_blank && sidesOf(pad).some(({ seats }) => totalOf(pad, seats) === null);
  const command = { do: "finish", winners: pad.over || mightCrownBlank ? winners : choice.winners };
  const confirm = async () => (await send(command, pad)) && closeDialog();
  const label = pad.over ? t("page_save") : blanks.length ? t("page_pad_finish_anyway") : t("page_finish");
  const isTie = !choice.winners && !pad.over && sidesOf(pad).filter(({ seats }) => hasWon(seats)).length > 1;
  return [
    blanks.length > 0 && h("p.warning", { role: "alert" }, blanksText(pad, blanks)),
    isTie && h("p", t("page_pad_tie")),
    h(
      "div.choices",
      chip(t("page_pad_everyone"), hasWon(everyone), choose(everyone)),
      chip(t("page_pad_no_one"), winners?.length === 0, choose([])),
    ),
    h("div.winners", sidesOf(pad).map(sideChip)),
    h(
      "div.choices.decision",
      blanks.length > 0 && button(t("page_pad_fill_in"), () => openKeypad(pad, blanks[0]), "primary"),
      button(label, confirm, blanks.length === 0 && "primary", {
        disabled: winners === null,
        ...steady("winners", pad.id, pad.points, pad.over),
      }),
    ),
  ];
}

/** @type {(pad: Pad, blanks: Cell[]) => string} */
function blanksText(pad, blanks) {
  const whose = (/** @type {number} */ seat) =>
    pad.options.cooperative ? t("page_pad_everyone") : (pad.options.teams?.[seat] ?? nameOf(pad, seat));
  const cells = blanks.slice(0, BLANKS_NAMED).map(({ round, seat }) => `${rowName(pad, round)}: ${whose(seat)}`);
  return t("page_pad_blanks", { count: blanks.length, cells: blanks.length > BLANKS_NAMED ? [...cells, "…"] : cells });
}
