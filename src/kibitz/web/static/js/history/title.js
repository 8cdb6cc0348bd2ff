// @ts-check
// What the plays of one title add up to.

import { loading, resource } from "../api.js";
import { h } from "../dom.js";
import { section } from "../parts/widgets.js";
import { t } from "../words.js";
import { average, day, percent, score } from "./numbers.js";
import { pageOfPlays, playsList, progress } from "./plays.js";
import { monthsPlot, scoresPlot } from "./plots.js";
import { duelsSection, figureText, resultRow, shortList, tiles, titleName } from "./rows.js";

/** @import { Figure, Person, Results, Scores } from "./shapes.js" */

/** @type {(view: any, id: string) => unknown} */
export function titleScreen(view, id) {
  const entry = resource(`/titles/${id}`, progress(view));
  const title = entry.data;
  if (!title || entry.error) return h("h1", loading(entry));
  const person = (/** @type {Person & Results & Scores} */ one) => resultRow(one.name, `#/person/${one.id}`, one);
  return [
    h("h1", titleName(title)),
    overview(title),
    title.people.length > 0 && section(t("page_win_rates"), shortList("people", title.people, person)),
    lastScores(view, title),
    duelsSection(title.duels),
    title.months.length > 0 && section(t("page_by_month"), monthsPlot(title.months, false)),
    section(t("page_matches"), playsList(view, { title: id })),
  ];
}

/** @param {any} title */
function overview(title) {
  /** @type {Figure[]} */
  const figures = title.figures;
  const play = title.record_play;
  const holder = play && (play.name ?? t("player_number", { number: play.seat + 1 }));
  const canBeLostByAll = title.plays > 0 && title.options.cooperative;
  return section(
    null,
    tiles(
      [t("page_matches"), title.plays],
      Boolean(canBeLostByAll) && [t("page_win_rate"), percent(title.win_rate)],
      title.average !== null && [t("page_average"), average(title.average)],
      title.record !== null && [t("page_record"), score(title.record)],
      ...figures.map((one) => /** @type {[string, string]} */ ([t(`figure_${one.name}`), figureText(one)])),
    ),
    play &&
      h(
        "a.muted",
        { href: `#/match/${play.match}` },
        t("page_record_set", { name: holder, date: day(play.played_at) }),
      ),
    play && !title.highest_wins && h("p.muted", t("page_lowest_is_record")),
    figures.map(({ name }) => h("p.muted", t(`figure_${name}_how`))),
  );
}

/** @type {(view: any, title: any) => unknown} */
function lastScores(view, title) {
  const hasScores = (/** @type {any} */ play) =>
    play.over && !play.abandoned && play.scores.some((/** @type {number | null} */ one) => one !== null);
  const plays = (pageOfPlays(view, { title: title.id }).data?.plays ?? []).filter(hasScores).reverse();
  const isWorthAPlot = plays.length > 1 && title.average !== null;
  return isWorthAPlot && section(t("page_last_scores", { plays: plays.length }), scoresPlot(plays, title.average));
}
