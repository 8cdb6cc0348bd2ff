// Bunte Blätter: "Stop!", verdicts, hints and corrections.

import { API, resource } from "../api.js";
import { asShown, send, sending } from "../commands.js";
import { h } from "../dom.js";
import { closeDialog, confirm, openDialog } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";
import { entryPhoto, entryText } from "../parts/pictures.js";
import { sheetTable } from "../parts/sheet.js";
import { steady } from "../parts/steady.js";
import { badge, button, chip, range, section, stepper } from "../parts/widgets.js";
import { nameOf, t, word } from "../words.js";

const LEAF = "M0-19C15-9 15 9 0 17C-15 9-15-9 0-19zM0-8V22";
const EMBLEM = [
  ["#c8402f", 28, 28, 20],
  ["#3f8a43", 72, 28, 110],
  ["#e5b422", 28, 72, -60],
  ["#8a5a33", 72, 72, 160],
];

export const leaves = {
  taught: true,
  hasPlaces: true,
  placesCheck: true, // below "Stop!", which must not move while people race
  rules: "page_rules_leaves",
  defaults: { target: 3 },

  art() {
    const leaf = ([fill, x, y, turn]) =>
      h("path.leaf", { d: LEAF, fill, transform: `translate(${x} ${y}) rotate(${turn})` });
    return h(
      "span.art",
      h(
        "svg",
        { viewBox: "-2 -2 104 104", "aria-hidden": true },
        h("rect.stock", { width: 100, height: 100, rx: 3 }),
        EMBLEM.map(leaf),
      ),
    );
  },

  options: ({ target }, set) =>
    stepper(t("page_cards_to_win"), target, (value) => set({ target: value }), { least: 1, most: 32 }),

  remark: (match, seat) =>
    match.sheet.out.includes(seat) ? t("page_out") : match.sheet.queue.includes(seat) && t("page_stop"),

  play(view, check) {
    const { match, you } = view;
    const playing = you.admitted && !match.over;
    return [playing && stopButtons(view), check, verdict(match, you.admitted), !match.over && pattern(match, playing)];
  },

  sheet(match, editable) {
    return sheetTable(match, editable && ((round) => correct(match, round)), (cards) => (cards ? String(cards) : "–"));
  },
};

function stopButtons({ match, you }) {
  const { round, out, queue } = match.sheet;
  const seats = you.seat === null ? range(match.players.length) : [you.seat];
  // A verdict takes its question away, and these buttons move up to where the answers were.
  const afterVerdict = (round > 1 || out.length > 0) && steady("stop", match.id, round, out);
  const stop = (player) => {
    const disabled = [...out, ...queue, ...match.resigned].includes(player);
    const label = [h("strong", t("page_stop")), h("span.row", badge(player), nameOf(match, player))];
    return button(label, sending({ do: "stop", player, round }, match), `tile stop seat-${player}`, {
      disabled,
      ...afterVerdict,
    });
  };
  return h("div.tiles", seats.map(stop));
}

function verdict(match, editable) {
  const claims = match.sheet.rounds.flatMap((round) => round.claims);
  const claim = claims.at(-1);
  if (!claim) return null;
  const round = match.sheet.rounds.findLastIndex((one) => one.claims.length > 0) + 1;
  const verdicts = match.log.filter((entry) => !entry.undone && entry.do === "judge" && entry.about.round === round);
  const judged = verdicts.findLast((entry) => !claim.overruled || entry.about.claim === claims.length);
  const text = judged && !claim.overruled ? entryText(judged) : claimText(match, claim);
  const overrule = sending({ do: "overrule", claim: claims.length }, match);
  return section(
    t("page_last_verdict"),
    h("p.row", { class: claim.correct ? "right" : "wrong" }, icon(claim.correct ? "right" : "close"), text),
    judged && entryPhoto(match, judged),
    editable && button(t("page_overrule"), overrule, null, steady("overrule", match.id, claims)),
  );
}

const claimText = (match, { player, correct }) =>
  t(correct ? "page_claim_right" : "page_claim_wrong", { player: nameOf(match, player) });

function pattern(match, playing) {
  const { pattern: rows, solution } = match.live ?? {};
  const facts = resource("/editions").data?.editions.find(({ hash }) => hash === match.edition)?.facts;
  const skip = async () => (await confirm(t("leaves_confirm_skip"), t("page_skip"))) && send({ do: "skip" }, match);
  const seen = rows && facts;
  const leaf = (kind) =>
    h("img", {
      src: `${API}/editions/${match.edition}/leaves/${Object.keys(facts.kinds).indexOf(kind)}.jpg`,
      alt: word(kind),
    });
  if (!seen && !playing) return null;
  return section(
    t("page_round_number", match.sheet),
    seen && (solution ? built(rows, solution, leaf) : h("div.leaves", rows.flat().map(leaf))),
    playing &&
      h(
        "div.choices",
        seen && [
          button(t("page_hint"), sending({ do: "hint" }, match)),
          button(t("page_solution"), sending({ do: "hint", whole: true }, match)),
        ],
        button(t("page_skip"), skip),
      ),
  );
}

/** The pattern as the cards build it upright, then the four base cards, then the card on top. */
function built(rows, { whole, quarters, cards }, leaf) {
  const turned = range(quarters).reduce(
    (grid) => grid.map((_, column) => grid.map((row) => row[column]).reverse()),
    rows,
  );
  const card = ({ face, at: [row, column] }) =>
    h(
      "div.puzzle-card",
      { style: { "grid-area": `${row + 1} / ${column + 1} / span 2 / span 2` } },
      face.flat().map(leaf),
    );
  const step = (label, content) => h("figure", h("div.leaves", content), h("figcaption", label));
  return h(
    "div.solution",
    step(t("page_pattern"), turned.flat().map(leaf)),
    whole && step(t("page_base_cards"), cards.slice(0, -1).map(card)),
    step(t("page_top_card"), card(cards.at(-1))),
  );
}

function correct(match, round) {
  const { claims, taker } = match.sheet.rounds[round - 1];
  const earlier = match.sheet.rounds.slice(0, round - 1).flatMap((one) => one.claims).length;
  const shown = asShown(match);
  const fix = (command) => async () => (await send(command, shown)) && closeDialog();
  const give = (player, label) => chip(label, taker === player, fix({ do: "correct", round, player }));
  const claimRow = (claim, index) =>
    h(
      "div.row.spread",
      claimText(match, claim),
      button(t("page_overrule"), fix({ do: "overrule", claim: earlier + index + 1 })),
    );
  openDialog(t("page_who_takes", { round }), () => [
    h(
      "div.chips",
      match.players.map((_, seat) => give(seat, [badge(seat), nameOf(match, seat)])),
      give(null, t("page_nobody")),
    ),
    claims.map(claimRow),
  ]);
}
