// Reflection: choosing sides, counting by hand, verdicts and corrections.

import { send, sending } from "../commands.js";
import { h } from "../dom.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { photo } from "../parts/pictures.js";
import { sheetTable } from "../parts/sheet.js";
import { expectChange, steady } from "../parts/steady.js";
import { badge, button, chip, field, form, section, select, stepper, swatch, toggle } from "../parts/widgets.js";
import { change, scratch } from "../state.js";
import { nameOf, signed, t, word } from "../words.js";
import { COLOURS, halfCard, inTheMirror, sphereSample, sum, wholeCard } from "./reflection-card.js";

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

const picked = scratch(() => ({ seat: null, byHand: false }));
const counted = scratch(() => ({ front: {}, cut: {} }));

export const reflection = {
  taught: true,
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
    return match.edition && token && [swatch(CSS.supports("color", token) ? token : "transparent"), word(token)];
  },

  play(view) {
    const { match, you } = view;
    const number = match.sheet.rounds.length;
    const latest = match.sheet.rounds.at(-1);
    const playing = you.admitted && !match.over;
    const choosing = playing && sideChoice(view);
    const placing = latest?.card && !latest.best && !choosing;
    return [
      choosing,
      playing && (!match.live || picked(match.id).byHand) && countForm(view),
      placing &&
        section(t("page_round_number", { round: number }), wholeCard(latest.card, latest.turns, t("page_card"))),
      verdicts(match, latest?.turns.some((turn) => turn.seen) ? number : number - 1),
      cardPhoto(match),
      playing &&
        match.live &&
        chip(t("page_count_by_hand"), picked(match.id).byHand, () =>
          change(picked(match.id), { byHand: !picked(match.id).byHand }),
        ),
    ];
  },

  sheet: (match, editable) => sheetTable(match, editable && ((round, seat) => correct(match, round, seat))),

  review(match, entry) {
    const scored = entry.outcome.some(({ code }) => code === "reflection_scored");
    return scored && verdicts(match, entry.about.round);
  },
};

/** The latest card as a phone photographed it. */
function cardPhoto(match) {
  const entry = match.log.findLast((one) => ["card", "correct_card"].includes(one.do) && !one.undone);
  if (match.live || !entry?.photo) return null;
  const title = t("page_photo_of_round", entry.about);
  return section(title, photo(`/matches/${match.id}/photos/${entry.seq}.jpg`, title));
}

/** One of several open turns: the one picked, else this phone's own, else the first. */
function whose(view, turns, control) {
  const { match } = view;
  const ownSeat = view.demo?.seat ?? view.you.seat;
  const own = picked(match.id);
  const turn =
    turns.find(({ player }) => player === own.seat) ?? turns.find(({ player }) => player === ownSeat) ?? turns[0];
  const seats = [...new Set(turns.map(({ player }) => player))];
  const pick = (seat) => () => {
    expectChange(control);
    change(own, { seat });
  };
  const chips = seats.map((seat) =>
    chip([badge(seat), nameOf(match, seat)], seat === turn.player, pick(seat), { key: seat }),
  );
  return [turn, h("div.chips", chips), steady(control, match.id, turn.round, turn.player)];
}

async function enter(command, match, event) {
  if (await sending(command, match)(event)) change(picked(match.id), { seat: null });
}

function sideChoice(view) {
  const { match } = view;
  const visitor = view.demo?.seat ?? null; // the demo's other players choose for themselves
  const open = match.sheet.open.filter(({ axis, player }) => axis !== null && [null, player].includes(visitor));
  if (!open.length) return null;
  const [{ round, player }, chips, guard] = whose(view, open, "side");
  const { card, turns } = match.sheet.rounds[round - 1];
  const turn = turns.find((one) => one.player === player);
  const choice = (side) => {
    const axis = turn.towards[side];
    const label = axis === null ? t("reflection_towards_edge") : t("reflection_towards", { axis });
    return button(
      [halfCard(card, turn, side), label],
      (event) => enter({ do: "side", player, side, round }, match, event),
      "tile side",
      guard,
    );
  };
  return section(t("page_which_side", { round }), chips, h("div.tiles", SIDES.map(choice)));
}

function countForm(view) {
  const { match } = view;
  const { round, open, rounds } = match.sheet;
  const everyone = match.players
    .map((_, player) => ({ round, player }))
    .filter(({ player }) => !match.resigned.includes(player));
  const [turn, chips, guard] = whose(view, round > rounds.length ? [...everyone, ...open] : open, "count");
  const count = counted(`${match.id} ${turn.round} ${turn.player}`);
  const steppers = (part, label) =>
    COLOURS.map((colour) => {
      const set = (value) => change(count[part], { [colour]: value });
      return stepper(label(colour), count[part][colour] ?? 0, set, { picture: [sphereSample(colour), word(colour)] });
    });
  const seen = Object.fromEntries(
    COLOURS.map((colour) => [colour, 2 * (count.front[colour] ?? 0) + (count.cut[colour] ?? 0)]),
  );
  const command = { do: "count", player: turn.player, round: turn.round, ...count };
  return section(
    t("page_spheres_in_front", { round: turn.round }),
    chips,
    steppers("front", word),
    h(
      "details",
      h("summary", t("page_cut_spheres")),
      steppers("cut", (colour) => t("page_cut", { colour })),
    ),
    sum(seen, Math.abs(seen.red - seen.blue) + seen.green - seen.yellow),
    button(
      t("page_score_for", { player: nameOf(match, turn.player) }),
      (event) => enter(command, match, event),
      "primary big",
      guard,
    ),
  );
}

function verdicts(match, number) {
  const round = match.sheet.rounds[number - 1];
  if (!round) return null;
  const verdict = (turn, title) =>
    h(
      "figure.verdict",
      { key: turn.player ?? "best" },
      round.card && turn.side && inTheMirror(round.card, turn, `half-${turn.player ?? "best"}`),
      h("figcaption", h("div.row", title), sum(turn.seen, turn.score)),
    );
  const scored = round.turns.filter((turn) => turn.seen).reverse();
  return (
    scored.length > 0 &&
    section(
      t("page_scores_of_round", { round: number }),
      h(
        "div.verdicts",
        scored.map((turn) => verdict(turn, [badge(turn.player), h("strong", nameOf(match, turn.player))])),
        round.best && verdict(round.best, h("strong", t("page_best_axis", round.best))),
      ),
    )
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
