// The plain score pad, for any other game.

import { send } from "../commands.js";
import { h } from "../dom.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { sheetTable } from "../parts/sheet.js";
import { steady } from "../parts/steady.js";
import { badge, button, field, form, section, stepper, toggle } from "../parts/widgets.js";
import { state } from "../state.js";
import { nameOf, t } from "../words.js";

const MAX_SCORE = 1_000_000;
const scoreInput = (more) => h("input", { type: "number", min: -MAX_SCORE, max: MAX_SCORE, ...more });

export const pad = {
  rules: "page_rules_pad",
  defaults: { highest_wins: true },

  art() {
    const tally = h("path.tally", {
      d: "M12 30h76M50 12v76M20 44v22M27 44v22M34 44v22M41 44v22M15 62l31-14M62 44v22M69 44v22M76 44v22",
    });
    return h(
      "span.art",
      h(
        "svg",
        { viewBox: "-2 -2 104 104", "aria-hidden": true },
        h("rect.stock", { width: 100, height: 100, rx: 3 }),
        tally,
      ),
    );
  },

  options: ({ title, rounds, highest_wins }, set) => [
    field(
      t("page_game"),
      h("input", {
        maxlength: 40,
        value: title,
        oninput: ({ target }) => set({ title: target.value.trim() ? target.value : null }),
      }),
    ),
    toggle(t("page_lowest_wins"), !highest_wins, (on) => set({ highest_wins: !on })),
    toggle(t("page_fixed_rounds"), Boolean(rounds), (on) => set({ rounds: on ? 5 : null })),
    rounds && stepper(t("page_rounds"), rounds, (value) => set({ rounds: value }), { least: 1, most: 200 }),
  ],

  play({ match, you }) {
    if (!you.admitted || match.over) return null;
    const { round } = match.sheet;
    const lacking = (seat) => (match.points[round - 1]?.[seat] ?? null) === null && !match.resigned.includes(seat);
    const row = (_, seat) =>
      lacking(seat) &&
      h("label.row.score", { key: seat }, badge(seat), h("span.name", nameOf(match, seat)), scoreInput({ name: seat }));
    const enter = async (scores) => {
      for (const [seat, score] of Object.entries(scores)) {
        if (score !== "" && !(await send({ do: "score", player: Number(seat), round, score: Number(score) }, match)))
          return false;
      }
      return true;
    };
    const finish = async () => {
      const typed = document.querySelector("main form");
      const saved = typed.reportValidity() && (await enter(Object.fromEntries(new FormData(typed))));
      if (saved && !state.view.match.over) send({ do: "finish" }, match);
    };
    return [
      section(
        t("page_round_number", { round }),
        form(enter, match.players.map(row), h("button.primary.big", t("page_save"))),
      ),
      button(t("page_finish"), finish, null, steady("finish", match.id, match.points)),
    ];
  },

  sheet: (match, editable) => sheetTable(match, editable && ((round, player) => correct(match, round, player))),
};

function correct(match, round, player) {
  const save = async ({ score }) =>
    (await send({ do: "score", player, round, score: Number(score) }, match)) && closeDialog();
  const input = scoreInput({ name: "score", required: true, value: match.points[round - 1][player] ?? "" });
  openDialog(t("page_correct_title", { round, player: nameOf(match, player) }), () =>
    form(save, field(t("page_score"), input), h("button.primary", t("page_save"))),
  );
}
