// A match's points, as a table and as a plot of the running totals.

import { h } from "../dom.js";
import { hasNoScore, seatTotalText } from "../pad/pad.js";
import { nameOf, signed, t } from "../words.js";
import { measured, textWidth } from "./measure.js";
import { badge, button, range } from "./widgets.js";

// In rem, as play.css has them.
const SHEET = { nameSize: 0.75, totalSize: 1.05, padding: 0.4, leastColumn: 2.3, roundColumn: 1.8, namedColumn: 6 };
const PLOT = { width: 360, height: 190, right: 26, top: 14, bottom: 24, fontSize: 12, gap: 6, mark: 9 };
const DASHES = ["none", "8 4", "2 4", "10 4 2 4"];
const MOST_TICKS = 10;

/**
 * With `correct`, each cell is a button that calls it with the round and the seat. With `latest`, only so many rounds are shown.
 * No column is hidden and no number cut: names that do not fit stand upright, and further players get a further table.
 */
export function sheetTable(match, correct, text = signed, latest = Infinity) {
  if (!match.points.length) return h("p.muted", t("page_no_scores"));
  const rounds = range(match.points.length).slice(-latest);
  const tables = (room) => {
    const { blocks, upright } = columnsWithin(room, match);
    return blocks.map((seats) => table(match, seats, rounds, { correct, text, upright }));
  };
  return [measured("sheet", tables), correct && h("p.muted.hint", t("page_tap_to_correct"))];
}

function columnsWithin(room, match) {
  const seats = range(match.players.length);
  const widest = (texts, size) => Math.max(...texts.map((text) => textWidth(text, size))) + SHEET.padding;
  const numbers = [...match.totals, ...match.points.flat()].filter((points) => points !== null);
  const column = Math.max(SHEET.leastColumn, widest([...new Set(numbers)].map(signed), SHEET.totalSize));
  const free = room - (match.options.rows?.length ? SHEET.namedColumn : SHEET.roundColumn);
  const count = Math.ceil(seats.length / Math.max(1, Math.floor(free / column)));
  const across = Math.ceil(seats.length / count);
  const nameParts = seats.flatMap((seat) => nameOf(match, seat).replaceAll("-", "- ").split(" "));
  return {
    blocks: range(count).map((block) => seats.slice(block * across, (block + 1) * across)),
    upright: widest(nameParts, SHEET.nameSize) > free / across,
  };
}

function table(match, seats, rounds, { correct, text, upright }) {
  const named = match.options.rows?.length > 0;
  const heading = (index) => match.options.rows?.[index] ?? index + 1;
  const cell = (index) => (seat) => {
    const [round, points] = [index + 1, match.points[index][seat]];
    const shown = points === null ? "…" : text(points);
    const label = t("page_correct_cell", { round: heading(index), player: nameOf(match, seat), score: shown });
    return h("td", correct ? button(shown, () => correct(round, seat), "cell", { "aria-label": label }) : shown);
  };
  const player = (seat) => h("th", { scope: "col" }, h("span.player-name", nameOf(match, seat)), badge(seat));
  const total = (seat) => h("td", { class: match.winners.includes(seat) && "winner" }, seatTotalText(match, seat));
  const sign = (drawn, spoken) => [h("span", { "aria-hidden": true }, drawn), h("span.unseen", spoken)];
  return h(
    "table.sheet.points",
    { class: [upright && "upright", named && "named-rows"] },
    h("thead", h("tr", h("th", { scope: "col" }, sign("", t("page_round"))), seats.map(player))),
    h(
      "tbody",
      rounds.map((index) => h("tr", h("th", { scope: "row" }, heading(index)), seats.map(cell(index)))),
    ),
    h("tfoot", h("tr", h("th", { scope: "row" }, sign("=", t("page_total"))), seats.map(total))),
  );
}

/** One round has no course to show. */
export const hasPlot = (match) => match.points.length > 1 && match.points.flat().some((points) => points !== null);

export function plot(match) {
  const rounds = match.points.length;
  const seats = range(match.players.length).filter((seat) => !hasNoScore(match, seat));
  const lines = seats.map((seat) =>
    match.points.reduce((totals, row) => [...totals, totals.at(-1) + (row[seat] ?? 0)], [0]),
  );
  const [low, high] = [Math.min(...lines.flat()), Math.max(1, ...lines.flat())];
  const levels = [...new Set([low, Math.round((low + high) / 2), high])];
  const left = Math.max(...levels.map((total) => textWidth(signed(total), PLOT.fontSize))) + 2 * PLOT.gap;
  const x = (round) => left + (round / rounds) * (PLOT.width - left - PLOT.right);
  const y = (total) => PLOT.top + ((high - total) / (high - low)) * (PLOT.height - PLOT.top - PLOT.bottom);
  const level = (total) => [
    h("line.grid", { x1: x(0), x2: x(rounds), y1: y(total), y2: y(total) }),
    h("text.tick.end", { x: x(0) - PLOT.gap, y: y(total) }, signed(total)),
  ];
  const line = (totals, seat) => {
    const points = totals.map((total, round) => `${x(round)},${y(total)}`).join(" ");
    return h("polyline", { class: `seat-${seat}`, points, "stroke-dasharray": DASHES[seat % DASHES.length] });
  };
  // Each line ends in its seat's number. One that would cover another moves to the left, and then to the next row.
  const marks = [];
  const across = range(Math.floor((x(rounds) - left) / (2 * PLOT.mark)));
  for (const totals of lines) {
    const end = y(totals.at(-1));
    const inwards = end < PLOT.height / 2 ? 1 : -1;
    const spots = range(lines.length).flatMap((row) =>
      across.map((step) => [x(rounds) - 2 * PLOT.mark * step, end + 2 * PLOT.mark * row * inwards]),
    );
    marks.push(spots.find(([cx, cy]) => marks.every(([mx, my]) => Math.hypot(cx - mx, cy - my) > 2 * PLOT.mark - 1)));
  }
  const mark = ([cx, cy], seat) =>
    h("g", { class: `seat-${seat}` }, h("circle", { cx, cy, r: PLOT.mark }), h("text.who", { x: cx, y: cy }, seat + 1));
  const ticks = range(rounds + 1).filter((round) => round && round % Math.ceil(rounds / MOST_TICKS) === 0);
  return h(
    "svg.plot",
    { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": t("page_running_totals") },
    levels.map(level),
    ticks.map((round) => h("text.tick", { x: x(round), y: PLOT.height - 8 }, round)),
    seats.map((seat, index) => line(lines[index], seat)),
    seats.map((seat, index) => mark(marks[index], seat)),
  );
}
