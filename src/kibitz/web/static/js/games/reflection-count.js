// @ts-check
// Reflection with no card known: one tap for each colour that lies in front of the mirror.

import { h } from "../dom.js";
import { icon } from "../parts/icons.js";
import { button, chip, range } from "../parts/widgets.js";
import { change, scratch } from "../state.js";
import { nameOf, signed, t, word } from "../words.js";
import { COLOURS, sphereSample } from "./reflection-card.js";
import { enter, whose } from "./reflection-turns.js";

const KEYS = 6; // from 0; as many as fit beside the sphere and the plus on a small phone
const MOST_SPHERES = 99;

const noSpheres = () => ({ front: {}, cut: {}, part: "front" });
const counted = scratch(noSpheres); // for the round, so that what was counted can still go to another player

/**
 * @param {import("./reflection-turns.js").View} view
 * @param {unknown} otherWay a button that leaves the counting, if there is one
 */
export function countForm(view, otherWay) {
  const { match } = view;
  const { round, open, rounds } = match.sheet;
  const everyone = match.players
    .map((_, player) => ({ round, player }))
    .filter(({ player }) => !match.resigned.includes(player));
  const [turn, chips, guard] = whose(view, round > rounds.length ? [...everyone, ...open] : open, "count");
  const count = counted(`${match.id} ${round}`);
  const { front, cut } = count;
  const [red, blue, green, yellow] = COLOURS.map((colour) => 2 * (front[colour] ?? 0) + (cut[colour] ?? 0));
  const score = async (/** @type {MouseEvent} */ event) => {
    const command = { do: "count", player: turn.player, round: turn.round, front, cut };
    if (await enter(command, match, event)) change(count, noSpheres());
  };
  const tab = (/** @type {"front" | "cut"} */ part) => {
    const spheres = COLOURS.reduce((sum, colour) => sum + (count[part][colour] ?? 0), 0);
    return chip(t(`page_count_${part}`, { spheres }), count.part === part, () => change(count, { part }));
  };
  const label = t("page_score_for", { player: nameOf(match, turn.player) });
  return h(
    "section.sides.counting",
    chips,
    h("div.choices.small", tab("front"), tab("cut"), otherWay),
    h("h2", t(count.part === "cut" ? "page_spheres_cut" : "page_spheres_in_front")),
    COLOURS.map((colour) => keys(colour, count[count.part], count.part === "cut")),
    button(
      [h("span.name", label), h("strong", `= ${signed(Math.abs(red - blue) + green - yellow)}`)],
      score,
      "primary big",
      { "aria-label": label, ...guard },
    ),
  );
}

/**
 * @param {string} colour
 * @param {Record<string, number>} counts
 * @param {boolean} areCut
 */
function keys(colour, counts, areCut) {
  const what = areCut ? t("page_cut", { colour }) : word(colour);
  const now = counts[colour] ?? 0;
  const set = (/** @type {number} */ value) => () => change(counts, { [colour]: value });
  const key = (/** @type {number} */ value) =>
    chip(String(value), value === now, set(value), { "aria-label": `${what}: ${value}` });
  return h(
    "div.sphere-keys",
    { role: "group", "aria-label": what, class: areCut && "cut" },
    sphereSample(colour),
    [...range(KEYS - 1), Math.max(KEYS - 1, now)].map(key),
    button(icon("plus"), set(Math.min(now + 1, MOST_SPHERES)), "chip", { "aria-label": t("page_more_of", { what }) }),
  );
}
