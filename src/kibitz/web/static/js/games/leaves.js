// Bunte Blätter: "Stop!", verdicts, hints and corrections.

import { API, resource } from "../api.js";
import { asShown, send, sending } from "../commands.js";
import { h } from "../dom.js";
import { closeDialog, confirm, openDialog } from "../parts/dialog.js";
import { fit } from "../parts/fit.js";
import { icon } from "../parts/icons.js";
import { entryPhoto, entryText } from "../parts/pictures.js";
import { sheetTable } from "../parts/sheet.js";
import { verdictSign } from "../parts/signs.js";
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

  remark({ sheet: { out, queue } }, seat) {
    if (out.includes(seat)) return [icon("close"), h("span.spelt", t("page_out"))];
    return queue.includes(seat) && [icon("hand"), h("span.spelt", t("page_stop"))];
  },

  picture(view) {
    const { match } = view;
    const [last, shown] = [lastVerdict(match), patternPicture(match)];
    // The room builds from the television's pattern, so there a verdict never takes its place.
    if (view.television && shown) return h("div.side-by-side", shown, last?.current && verdictPicture(last));
    if (showsVerdict(view)) return verdictPicture(last);
    return shown || (!view.demo && fit(leaves.art()));
  },

  play(view, checking) {
    const { match, question, you } = view;
    if (!you.admitted) return null;
    const helps = !checking && !question && [showsVerdict(view) && overruleButton(match), hintButtons(match)];
    const isVisitor = view.demo && match.live && view.demo.seat !== null; // who has a "Stop!" among the gestures
    return [helps && h("div.choices.small", helps), !isVisitor && stopButtons(view)];
  },

  extras(view) {
    const { match, question, you } = view;
    const last = lastVerdict(match);
    const skip = async () => (await confirm(t("leaves_confirm_skip"), t("page_skip"))) && send({ do: "skip" }, match);
    const onStage = showsVerdict(view) && !question && !match.over;
    return [
      last &&
        !onStage &&
        section(t("page_last_verdict"), verdictText(last), last.photo, you.admitted && overruleButton(match)),
      you.admitted && !match.over && button(t("page_skip"), skip),
    ];
  },

  sheet: (match, editable) => sheetTable(match, editable && ((round) => correct(match, round)), cardsWon),
  latest: (match, count) => sheetTable(match, null, cardsWon, count),
};

const cardsWon = (cards) => (cards ? String(cards) : "–");

/** At the foot of the stage, where nothing that comes or goes can move them. */
function stopButtons({ match, you }) {
  const { round, out, queue } = match.sheet;
  const seats = you.seat === null ? range(match.players.length) : [you.seat];
  // A tap that was meant for the round before would be a claim with nothing built.
  const inNewRound = round > 1 && steady("stop", match.id, round);
  const stop = (player) => {
    const disabled = [...out, ...queue, ...match.resigned].includes(player);
    const label = [h("strong", t("page_stop")), h("span.row", badge(player), h("span.name", nameOf(match, player)))];
    return button(label, sending({ do: "stop", player, round }, match), `tile stop seat-${player}`, {
      disabled,
      ...inNewRound,
    });
  };
  return h("div.tiles.stops", seats.map(stop));
}

/** `current` while its round is being played. */
function lastVerdict(match) {
  const claims = match.sheet.rounds.flatMap((round) => round.claims);
  const claim = claims.at(-1);
  if (!claim) return null;
  const round = match.sheet.rounds.findLastIndex((one) => one.claims.length > 0) + 1;
  const verdicts = match.log.filter((entry) => !entry.undone && entry.do === "judge" && entry.about.round === round);
  const judged = verdicts.findLast((entry) => !claim.overruled || entry.about.claim === claims.length);
  return {
    correct: claim.correct,
    current: round === match.sheet.round,
    text: judged && !claim.overruled ? entryText(judged) : claimText(match, claim),
    brief: claimText(match, claim),
    photo: judged && entryPhoto(match, judged),
  };
}

/** Until there is something newer to look at: a claim, the next pattern, or a hint. */
function showsVerdict({ match }) {
  const last = lastVerdict(match);
  const superseded = match.sheet.queue.length > 0 || match.live?.solution || (match.live?.pattern && !last?.current);
  return Boolean(last && !superseded);
}

const verdictText = (last, text = last.text) =>
  h("p.row", { class: last.correct ? "right" : "wrong" }, icon(last.correct ? "right" : "close"), text);

function verdictPicture(last) {
  const sign = verdictSign(last.correct ? "right" : "wrong");
  return h(
    "section.last-verdict",
    { class: last.correct ? "right" : "wrong" },
    h("h2.unseen", t("page_last_verdict")),
    fit(last.photo || sign),
    last.photo ? verdictText(last, last.brief) : h("p.row", last.brief),
  );
}

function overruleButton(match) {
  const claims = match.sheet.rounds.flatMap((round) => round.claims);
  const overrule = sending({ do: "overrule", claim: claims.length }, match);
  return button(t("page_overrule"), overrule, null, { key: "overrule", ...steady("overrule", match.id, claims) });
}

const claimText = (match, { player, correct }) =>
  t(correct ? "page_claim_right" : "page_claim_wrong", { player: nameOf(match, player) });

function patternPicture(match) {
  const { pattern: rows, solution } = match.live ?? {};
  const facts = resource("/editions").data?.editions.find(({ hash }) => hash === match.edition)?.facts;
  if (!rows || !facts || match.over) return null;
  const leaf = (kind) =>
    h("img", {
      src: `${API}/editions/${match.edition}/leaves/${Object.keys(facts.kinds).indexOf(kind)}.jpg`,
      alt: word(kind),
    });
  const named = { role: "group", "aria-label": t("page_pattern") };
  return fit(solution ? built(rows, solution, leaf) : h("div.leaves.pattern", named, rows.flat().map(leaf)));
}

const hintButtons = (match) =>
  match.live?.pattern && [
    button(t("page_hint"), sending({ do: "hint" }, match)),
    button(t("page_solution"), sending({ do: "hint", whole: true }, match)),
  ];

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
    { style: { "--steps": whole ? 3 : 2 } },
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
