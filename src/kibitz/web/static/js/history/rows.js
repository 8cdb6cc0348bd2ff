// @ts-check
// The lists and tiles that the pages of people and titles share.

import { h } from "../dom.js";
import { GAMES } from "../games/index.js";
import { button, section } from "../parts/widgets.js";
import { change, scratch } from "../state.js";
import { t, word } from "../words.js";
import { average, percent, score, seconds } from "./numbers.js";
import { bar } from "./plots.js";

/** @import { Duel, Figure, Person, Results, Scores, Title } from "./shapes.js" */

const FIRST_ROWS = 5;
const MORE_ROWS = 50;
const rowsShown = scratch(() => ({}));

/** @param {Title} title */
export const titleName = (title) => title.name ?? word(title.game);

/** @param {{ game: string }} title */
export const artOf = ({ game }) => /** @type {Record<string, { art: () => unknown }>} */ (GAMES)[game]?.art();

/** @type {<T>(name: string, items: T[], row: (item: T) => unknown, first?: number) => unknown} */
export function shortList(name, items, row, first = FIRST_ROWS) {
  const shown = rowsShown(location.hash);
  const count = shown[name] ?? first;
  const more = () => change(shown, { [name]: count + MORE_ROWS });
  return [h("ul.list", items.slice(0, count).map(row)), items.length > count && button(t("page_show_more"), more)];
}

/** @param {([label: string, value: unknown] | false)[]} given */
export function tiles(...given) {
  const tile = (/** @type {[string, unknown]} */ [label, value]) => h("div", h("dt.muted", label), h("dd", value));
  return h("dl.headline-numbers", given.filter((one) => one !== false).map(tile));
}

/** @param {Figure} figure */
export const figureText = ({ kind, value }) => (value === null ? "–" : (kind === "share" ? percent : seconds)(value));

/**
 * What one person has reached in one title. It names, and leads to, whichever of the two the page is not about.
 * @type {(name: string, href: string, reached: Results & Scores) => unknown}
 */
export function resultRow(name, href, reached) {
  const rate = reached.win_rate ?? 0;
  const facts = [
    t("page_plays_count", reached),
    t("page_wins_count", reached),
    reached.average !== null && `${t("page_average")} ${average(reached.average)}`,
    reached.record !== null && `${t("page_record")} ${score(reached.record)}`,
    ...reached.figures.map((one) => one.value !== null && `${t(`figure_${one.name}`)} ${figureText(one)}`),
  ];
  return h(
    "li",
    { key: href },
    h(
      "a.reached",
      { href },
      h(
        "div.row.spread",
        h("strong", name),
        h("strong.unbroken", h("span.unseen", `${t("page_win_rate")} `), percent(rate)),
      ),
      bar(["won", rate]),
      h(
        "small.facts.muted",
        facts.map((fact) => fact && h("span", fact)),
      ),
    ),
  );
}

/** @param {Duel[]} duels */
export function duelsSection(duels) {
  const named = (/** @type {Person} */ { id, name }) => h("a", { href: `#/person/${id}` }, name);
  const row = (/** @type {Duel} */ { person, opponent, plays, ahead, behind }) => {
    const level = plays - ahead - behind;
    const pair = h("span", person && named(person), h("span.muted", ` ${t("page_against")} `), named(opponent));
    return h(
      "li.duel",
      { key: `${person?.id} ${opponent.id}` },
      h("div.row.spread", pair, h("strong.unbroken", `${ahead} : ${behind}`)),
      bar(["won", ahead / plays], ["level", level / plays], ["lost", behind / plays]),
      level > 0 && h("small.muted", t("page_level_count", { level })),
    );
  };
  return (
    duels.length > 0 &&
    section(t("page_head_to_head"), h("p.muted", t("page_head_to_head_how")), shortList("duels", duels, row))
  );
}
