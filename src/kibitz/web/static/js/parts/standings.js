// @ts-check
// Who stands where: the scoreboard during a match, and the podium after it.

import { h } from "../dom.js";
import { GAMES } from "../games/index.js";
import { hasNoScore, seatTotalText } from "../pad/pad.js";
import { nameOf, signed, t } from "../words.js";
import { scaledToFit } from "./fit.js";
import { icon } from "./icons.js";
import { badge, range } from "./widgets.js";

const PODIUM_PLACES = 4;

/** @param {any} view */
export function scoreboard({ match, lights, you }) {
  const game = /** @type {any} */ (GAMES)[match.game];
  /** @type {(player: {button: number}, seat: number) => unknown} */
  const tile = (player, seat) =>
    h(
      "li",
      { class: [`seat-${seat}`, lights[`seat${player.button}`] && "lit", match.resigned.includes(seat) && "gone"] },
      match.winners.includes(seat) ? icon("crown") : badge(seat),
      h("span.name", nameOf(match, seat)),
      h("small", game.remark?.(match, seat), you.seat === seat && h("em", t("page_you"))),
      match.totals && h("strong.total", seatTotalText(match, seat)),
    );
  const digits = Math.max(1, ...(match.totals ?? []).map((/** @type {number} */ total) => signed(total).length));
  return h(
    "ul.scoreboard",
    { "aria-label": t("page_players"), style: { "--digits": digits } },
    match.players.map(tile),
  );
}

/**
 * The best players on steps, the winners' the highest. Equal totals stand equally high.
 * @param {any} match
 * @param {unknown} [below]
 */
export function podium(match, below) {
  /** @type {(seat: number) => number[]} the higher the better, and the first that differs decides */
  const merits = (seat) => [
    Number(match.winners.includes(seat)),
    Number(!match.resigned.includes(seat)),
    Number(!hasNoScore(match, seat)),
    (match.totals?.[seat] ?? 0) * (match.highest_wins ? 1 : -1),
  ];
  /** @type {(one: number, other: number) => number} */
  const lead = (one, other) =>
    merits(one)
      .map((merit, index) => merit - merits(other)[index])
      .find(Boolean) ?? 0;
  const seats = range(match.players.length).sort((one, other) => lead(other, one));
  /** @param {number} seat */
  const step = (seat) =>
    h(
      "li",
      { class: `seat-${seat}`, style: { "--behind": seats.filter((other) => lead(other, seat) > 0).length } },
      h("span.medal", match.winners.includes(seat) && icon("crown")),
      h("span.step", h("span.name", nameOf(match, seat)), match.totals && h("strong", seatTotalText(match, seat))),
    );
  const shown = seats.slice(0, Math.max(PODIUM_PLACES, match.winners.length));
  return scaledToFit(h("ol.podium", { "aria-label": t("page_players") }, shown.map(step)), below);
}
