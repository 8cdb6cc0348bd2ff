// A match's points, as a table and as a plot of the running totals.

import { h } from "../dom.js";
import { nameOf, signed, t } from "../words.js";
import { badge, button, range } from "./widgets.js";

const PLOT = { width: 360, height: 190, left: 36, right: 26, top: 14, bottom: 24 };
const DASHES = ["none", "8 4", "2 4", "10 4 2 4"];
const MOST_TICKS = 10;

/** With `correct`, each cell is a button that calls it with the round and the seat. */
export function sheetTable(match, correct, text = signed) {
  if (!match.points.length) return h("p.muted", t("page_no_scores"));
  const cell = (round) => (points, seat) => {
    const shown = points === null ? "…" : text(points);
    const label = t("page_correct_cell", { round, player: nameOf(match, seat), score: shown });
    return h("td", correct ? button(shown, () => correct(round, seat), "cell", { "aria-label": label }) : shown);
  };
  const player = (_, seat) => h("th", { scope: "col" }, badge(seat), h("span.name", nameOf(match, seat)));
  const table = h(
    "table.sheet",
    h("thead", h("tr", h("th", { scope: "col" }, t("page_round")), match.players.map(player))),
    h(
      "tbody",
      match.points.map((row, index) => h("tr", h("th", { scope: "row" }, index + 1), row.map(cell(index + 1)))),
    ),
    h(
      "tfoot",
      h(
        "tr",
        h("th", { scope: "row" }, t("page_total")),
        match.totals.map((total) => h("td", signed(total))),
      ),
    ),
  );
  return [h("div.scrolls", { tabindex: 0 }, table), correct && h("p.muted.hint", t("page_tap_to_correct"))];
}

export function plot(match) {
  const rounds = match.points.length;
  const lines = match.players.map((_, seat) =>
    match.points.reduce((totals, row) => [...totals, totals.at(-1) + (row[seat] ?? 0)], [0]),
  );
  const [low, high] = [Math.min(...lines.flat()), Math.max(1, ...lines.flat())];
  const x = (round) => PLOT.left + (round / rounds) * (PLOT.width - PLOT.left - PLOT.right);
  const y = (total) => PLOT.top + ((high - total) / (high - low)) * (PLOT.height - PLOT.top - PLOT.bottom);
  const level = (total) => [
    h("line.grid", { x1: x(0), x2: x(rounds), y1: y(total), y2: y(total) }),
    h("text.tick.end", { x: x(0) - 6, y: y(total) }, signed(total)),
  ];
  const line = (totals, seat) => {
    const equals = lines.slice(0, seat).filter((other) => Math.abs(y(other.at(-1)) - y(totals.at(-1))) < 12).length;
    const points = totals.map((total, round) => `${x(round)},${y(total)}`).join(" ");
    const [cx, cy] = [x(rounds) - 17 * equals, y(totals.at(-1))];
    return h(
      "g",
      { class: `seat-${seat}` },
      h("polyline", { points, "stroke-dasharray": DASHES[seat % DASHES.length] }),
      h("circle", { cx, cy, r: 9 }),
      h("text.who", { x: cx, y: cy }, seat + 1),
    );
  };
  const ticks = range(rounds + 1).filter((round) => round && round % Math.ceil(rounds / MOST_TICKS) === 0);
  return h(
    "svg.plot",
    { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": t("page_running_totals") },
    [...new Set([low, Math.round((low + high) / 2), high])].map(level),
    ticks.map((round) => h("text.tick", { x: x(round), y: PLOT.height - 6 }, round)),
    lines.map(line),
  );
}
