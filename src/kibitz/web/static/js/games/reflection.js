// Reflection: choosing sides, verdicts and corrections.

import { send } from "../commands.js";
import { h } from "../dom.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { backToTop, fit, scaledToFit } from "../parts/fit.js";
import { photo } from "../parts/pictures.js";
import { sheetTable } from "../parts/sheet.js";
import { badge, button, chip, field, form, section, select, stepper, toggle } from "../parts/widgets.js";
import { change } from "../state.js";
import { nameOf, signed, t, word } from "../words.js";
import { byHand } from "./reflection-by-hand.js";
import { halfCard, inTheMirror, wholeCard } from "./reflection-card.js";
import { tally } from "./reflection-tally.js";
import { enter, picked, whose } from "./reflection-turns.js";

const SIDES = ["left", "right"];
const MAX_SCORE = 1_000_000;
const EMBLEM = {
  height: 1,
  axes: [{ number: 1, start: [0.14, 0.14], end: [0.95, 0.95] }],
  spheres: [
    ["red", 0.68, 0.24],
    ["blue", 0.25, 0.52],
    ["green", 0.5, 0.8],
    ["yellow", 0.82, 0.55],
  ].map(([colour, ...centre]) => ({ colour, centre, radius: 0.13 })),
};

export const reflection = {
  taught: true,
  hasTokens: true,
  oldestStarts: true,
  rules: "page_rules_reflection",
  defaults: { rounds: 10, best_side: false },
  art: () => h("span.art", wholeCard(EMBLEM, [])),

  options: ({ rounds, target, best_side }, set, filmed) => [
    target
      ? stepper(t("page_target_total"), target, (value) => set({ target: value }), { least: 1, most: 1000 })
      : stepper(t("page_rounds"), rounds, (value) => set({ rounds: value }), { least: 1, most: 100 }),
    toggle(t("page_play_to_total"), Boolean(target), (on) =>
      set(on ? { target: 30, rounds: null } : { target: null, rounds: 10 }),
    ),
    filmed && toggle(t("page_best_side"), best_side, (on) => set({ best_side: on })),
  ],

  remark(match, seat) {
    const { token } = match.players[seat];
    return match.edition && token && h("span.spelt", word(token)); // the seat has its colour
  },

  picture(view) {
    const { match, question, you } = view;
    const latest = match.sheet.rounds.at(-1);
    const controlsTakeTheRoom =
      you.admitted && !match.over && !question && (openSides(view).length || countsByHand(view));
    if (controlsTakeTheRoom) return []; // not null, which would leave the room to the demo's camera
    const placing = latest?.card && !latest.best;
    // The demo's visitor has to see the card that is being turned up.
    if (!placing && view.demo && !view.television) return null;
    const scores = verdictsOf(match, lastScoredRound(match));
    const card = placing && fit(wholeCard(latest.card, latest.turns, t("page_card")));
    const scoresBeside = scores.length > 0 && (!placing || (view.television && latest.turns.some((turn) => turn.seen)));
    if (view.television) {
      // Each score has had its moment. The last one and the best axis stay, large enough to be read from afar.
      const staying = scores.filter((one, index) => index === 0 || one.properties.key === "best");
      const counted = scoresBeside && scaledToFit(h("div.verdicts", staying));
      return card || counted ? h("div.side-by-side", card, counted) : fit(reflection.art());
    }
    const own = scores.find((one) => one.properties.key === you.seat) ?? scores[0];
    return card || (own ? scaledToFit(own) : fit(reflection.art()));
  },

  play(view, checking) {
    if (!view.you.admitted || view.question || checking) return null;
    const wantsCount = picked(view.match.id).byHand;
    return (!wantsCount && sideChoice(view)) || (countsByHand(view) && byHand(view));
  },

  extras(view) {
    const { match, you } = view;
    const own = picked(match.id);
    const switchCounting = () => {
      change(own, { byHand: !own.byHand });
      scrollTo(0, 0);
    };
    const mayCount = you.admitted && !match.over && (match.live || own.byHand || openSides(view).length > 0);
    return [
      mayCount && chip(t("page_count_by_hand"), own.byHand, switchCounting),
      verdicts(match, lastScoredRound(match)),
      cardPhoto(match),
    ];
  },

  scored(match, news) {
    const seats = news.filter(({ message }) => message.code === "reflection_scored").map(({ seat }) => seat);
    const ofThose = (round) => round.turns.filter((turn) => turn.seen && seats.includes(turn.player));
    // An entry that was left open may be scored rounds later, so the round is the last that holds these scores.
    const told = (turn) =>
      news.some(({ seat, message }) => seat === turn.player && message.values.score === turn.score);
    const round = match.sheet.rounds.findLast((one) => ofThose(one).some(told));
    if (!round) return null;
    const turns = ofThose(round);
    return {
      gained: turns.some(({ score }) => score > 0),
      content: h(
        "div.verdicts",
        turns.map((turn) => playersVerdict(match, round, turn)),
      ),
    };
  },

  sheet: (match, editable) => sheetTable(match, editable && ((round, seat) => correct(match, round, seat))),

  review(match, entry) {
    const scored = entry.outcome.some(({ code }) => code === "reflection_scored");
    return scored && verdicts(match, entry.about.round);
  },
};

const countsByHand = ({ match }) => !match.live || picked(match.id).byHand;

function lastScoredRound({ sheet: { rounds } }) {
  return rounds.at(-1)?.turns.some((turn) => turn.seen) ? rounds.length : rounds.length - 1;
}

/** The latest card as a phone photographed it. */
function cardPhoto(match) {
  const entry = match.log.findLast((one) => ["card", "correct_card"].includes(one.do) && !one.undone);
  if (match.live || !entry?.photo) return null;
  const title = t("page_photo_of_round", entry.about);
  return section(title, photo(`/matches/${match.id}/photos/${entry.seq}.jpg`, title));
}

function openSides({ match, demo }) {
  const visitor = demo?.seat ?? null; // the demo's other players choose for themselves
  return match.sheet.open.filter(({ axis, player }) => axis !== null && [null, player].includes(visitor));
}

function sideChoice(view) {
  const { match } = view;
  const open = openSides(view);
  if (!open.length) return null;
  const [{ round, player }, chips, guard] = whose(view, open, "side");
  const { card, turns } = match.sheet.rounds[round - 1];
  const turn = turns.find((one) => one.player === player);
  const choice = (side) => {
    const axis = turn.towards[side];
    const label = axis === null ? t("reflection_towards_edge") : t("reflection_towards", { axis });
    return button(
      [fit(halfCard(card, turn, side)), label],
      (event) => enter({ do: "side", player, side, round }, match, event),
      "tile side",
      guard,
    );
  };
  return h(
    "section.sides",
    backToTop(round),
    h("h2", { class: view.waiting.code === "reflection_side" && "unseen" }, t("page_which_side", { round })),
    chips,
    h("div.tiles", SIDES.map(choice)),
  );
}

function verdicts(match, number) {
  const figures = verdictsOf(match, number);
  return figures.length > 0 && section(t("page_scores_of_round", { round: number }), h("div.verdicts", figures));
}

/** The newest first, and the round's best axis last. */
function verdictsOf(match, number) {
  const round = match.sheet.rounds[number - 1];
  const scored = round?.turns.filter((turn) => turn.seen).reverse() ?? [];
  if (!scored.length) return [];
  return [
    ...scored.map((turn) => playersVerdict(match, round, turn)),
    ...(round.best ? [verdict(round, round.best, h("strong", t("page_best_axis", round.best)))] : []),
  ];
}

const playersVerdict = (match, round, turn) =>
  verdict(round, turn, [badge(turn.player), h("strong.name", nameOf(match, turn.player))]);

function verdict({ card }, turn, title) {
  return h(
    "figure.verdict",
    { key: turn.player ?? "best", class: "player" in turn && `seat-${turn.player}` },
    h("figcaption.row", title),
    card && turn.side && inTheMirror(card, turn, `half-${turn.axis}-${turn.side}`),
    tally(turn.seen, turn.score),
  );
}

function correct(match, round, player) {
  const { card, turns } = match.sheet.rounds[round - 1];
  const turn = turns.find((one) => one.player === player) ?? { player, axis: null, score: null };
  const free = card?.axes
    .map(({ number }) => number)
    .filter((axis) => turns.every((one) => one === turn || one.axis !== axis));
  const draft = { player, axis: turn.axis ?? free?.[0] };
  const fix = async (values) =>
    (await send({ do: "correct", round, player, ...values }, { id: match.id })) && closeDialog();
  const offered = draft.axis;
  const save = (values) => {
    const typed = values.score !== "" && Number(values.score) !== turn.score;
    const changes = {
      ...(draft.axis !== offered && { axis: draft.axis }),
      ...(typed && { score: Number(values.score) }),
    };
    return Object.keys(changes).length ? fix(changes) : closeDialog();
  };
  const choice = (side) => {
    const label = t(side === "left" ? "page_side_left" : "page_side_right", draft);
    const current = turn.axis === draft.axis && turn.side === side;
    return button([halfCard(card, draft, side), label], () => fix({ axis: draft.axis, side }), "tile", {
      "aria-pressed": current,
    });
  };
  const score = h("input", {
    name: "score",
    type: "number",
    required: !card,
    min: -MAX_SCORE,
    max: MAX_SCORE,
    value: turn.score ?? "",
  });
  openDialog(t("page_correct_title", { round, player: nameOf(match, player) }), () => [
    card && [
      select(
        t("page_axis"),
        free.map((axis) => [axis, signed(axis)]),
        draft.axis,
        (axis) => change(draft, { axis }),
      ),
      h("div.tiles", SIDES.map(choice)),
    ],
    form(save, field(t("page_score"), score), h("button.primary", t("page_save"))),
  ]);
}
