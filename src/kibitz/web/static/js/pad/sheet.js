// @ts-check
// A pad's whole sheet, with its note and what can still be corrected.

import { h } from "../dom.js";
import { sheetTable } from "../parts/sheet.js";
import { button } from "../parts/widgets.js";
import { nameOf, t } from "../words.js";
import { describe } from "./describe.js";
import { chooseWinners } from "./finish.js";
import { openKeypad } from "./keypad.js";
import { latest, sidesOf } from "./pad.js";

/** @type {(kept: import("./pad.js").Pad, editable: boolean) => unknown} */
export function padSheet(kept, editable) {
  const pad = latest(kept);
  /** @type {(round: number, seat: number) => unknown} */
  const correct = (round, seat) => openKeypad(pad, { round, seat });
  const teams = sidesOf(pad).filter(({ isTeam }) => isTeam);
  const takesLateScores = editable && pad.over && pad.options.skip_blank && !pad.points.length;
  const points = takesLateScores ? [pad.players.map(() => null)] : pad.points;
  return [
    pad.totals && sheetTable({ ...pad, points }, editable && correct),
    teams.map(({ name, seats }) => h("p.muted", `${name}: ${seats.map((seat) => nameOf(pad, seat)).join(", ")}`)),
    pad.note && h("p.pad-note", pad.note),
    editable &&
      h(
        "div.choices.unprinted",
        pad.over && !pad.abandoned && button(t("page_pad_change_winners"), () => chooseWinners(pad)),
        button(t("page_pad_describe"), () => describe(pad)),
      ),
  ];
}
