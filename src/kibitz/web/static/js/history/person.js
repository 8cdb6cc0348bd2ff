// @ts-check
// What one person's plays add up to.

import { loading, resource } from "../api.js";
import { h } from "../dom.js";
import { section } from "../parts/widgets.js";
import { t } from "../words.js";
import { percent } from "./numbers.js";
import { personButtons } from "./person-changes.js";
import { playsList, progress } from "./plays.js";
import { monthsPlot } from "./plots.js";
import { duelsSection, resultRow, shortList, tiles, titleName } from "./rows.js";

/** @import { Results, Scores, Title } from "./shapes.js" */

/** @type {(view: any, id: string) => unknown} */
export function personScreen(view, id) {
  const entry = resource(`/people/${id}`, progress(view));
  const person = entry.data;
  if (!person || entry.error) return h("h1", loading(entry));
  const title = (/** @type {Title & Results & Scores} */ one) => resultRow(titleName(one), `#/title/${one.id}`, one);
  return [
    h("h1", person.name),
    person.spellings.length > 0 && h("p.muted", t("page_also_spelt", { names: person.spellings })),
    section(
      null,
      tiles(
        [t("page_matches"), person.plays],
        [t("page_wins"), person.wins],
        [t("page_win_rate"), person.plays ? percent(person.win_rate) : "–"],
      ),
    ),
    view.you.admitted && personButtons(view, person),
    person.titles.length > 0 && section(t("page_win_rates"), shortList("titles", person.titles, title)),
    person.months.length > 0 && section(t("page_by_month"), monthsPlot(person.months, true)),
    duelsSection(person.duels),
    section(t("page_matches"), playsList(view, { person: person.id })),
  ];
}
