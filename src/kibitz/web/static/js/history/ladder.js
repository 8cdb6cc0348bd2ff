// @ts-check
// Who has won most in a month.

import { loading, resource } from "../api.js";
import { h } from "../dom.js";
import { iconButton, section } from "../parts/widgets.js";
import { change, scratch } from "../state.js";
import { t } from "../words.js";
import { monthAfter, monthName } from "./numbers.js";

/** @typedef {import("./shapes.js").Person & import("./shapes.js").Results & { rank: number }} Rung */

const ON_TELEVISION = 5;
const ON_PHONE = 10;
const chosen = scratch(() => ({ monthsBack: 0 }));

/**
 * It is asked for again when a match ends or is corrected, and in a new hour: a television stays on for months.
 * @type {(view: any, query?: string) => any}
 */
const ladderOf = ({ match }, query = "") =>
  resource(`/ladder${query}`, JSON.stringify([match?.id, match?.over, match?.winners, match?.players, hour()]));

const hour = () => new Date().toISOString().slice(0, 13);

/**
 * Nothing until someone has played this month.
 * @param {any} view
 */
export function televisionLadder(view) {
  const { month, people = [] } = ladderOf(view).data ?? {};
  const name = (/** @type {Rung} */ rung) => rung.name;
  return people.length > 0 && section(ladderName(month), table(people.slice(0, ON_TELEVISION), name));
}

/** @param {any} view */
export function ladderSection(view) {
  const [now, choice] = [ladderOf(view), chosen()];
  if (!now.data) return section(null, h("p.muted", loading(now)));
  const month = monthAfter(now.data.month, -choice.monthsBack);
  const entry = choice.monthsBack ? ladderOf(view, `?month=${month}`) : now;
  const step = (/** @type {number} */ back) => () => change(choice, { monthsBack: choice.monthsBack + back });
  const link = (/** @type {Rung} */ { id, name }) => h("a", { href: `#/person/${id}` }, name);
  return section(
    null,
    h(
      "div.row.spread",
      iconButton("west", t("page_month_before"), step(1)),
      h("h2.centred", ladderName(month)),
      iconButton("east", t("page_month_after"), step(-1), { disabled: !choice.monthsBack }),
    ),
    entry.data?.people.length
      ? table(entry.data.people.slice(0, ON_PHONE), link)
      : h("p.muted", entry.data ? t("page_ladder_empty") : loading(entry)),
  );
}

/** @param {string} month */
const ladderName = (month) => t("page_ladder", { month: monthName(month) });

/** @type {(people: Rung[], name: (rung: Rung) => unknown) => unknown} */
function table(people, name) {
  const hidden = [t("page_rank"), t("page_person")].map((text) => h("span.unseen", text));
  const headings = [...hidden, t("page_wins"), t("page_matches")].map((text) => h("th", { scope: "col" }, text));
  const row = (/** @type {Rung} */ rung) =>
    h(
      "tr",
      { key: rung.id },
      h("td", `${rung.rank}.`),
      h("th", { scope: "row" }, name(rung)),
      h("td", h("strong", rung.wins)),
      h("td", rung.plays),
    );
  return h("table.ladder", h("thead", h("tr", headings)), h("tbody", people.map(row)));
}
