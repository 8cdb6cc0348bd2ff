// @ts-check
// The whole history, with its search and its filters. They are kept while the page stays open.

import { resource } from "../api.js";
import { h } from "../dom.js";
import { button, field, section, select } from "../parts/widgets.js";
import { change, scratch } from "../state.js";
import { t } from "../words.js";
import { playsList, progress } from "./plays.js";
import { titleName } from "./rows.js";

/** @import { Person, Title } from "./shapes.js" */

const TYPING_MS = 250;
const NO_FILTERS = { title: "", person: "", from: "", to: "" };
const asked = scratch(() => ({ typed: "", text: "", open: false, ...NO_FILTERS }));

/** @param {any} view */
export function searchSection(view) {
  const search = asked();
  const { text, title, person } = search;
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    const typed = target.value;
    change(search, { typed });
    setTimeout(() => search.typed === typed && change(search, { text: typed.trim() }), TYPING_MS);
  };
  const box = { type: "search", maxlength: 100, value: search.typed, oninput, placeholder: t("page_search_hint") };
  const count = Object.keys(NO_FILTERS).filter((key) => search[key]).length;
  const label = count ? `${t("page_filters")} (${count})` : t("page_filters");
  return section(
    null,
    h(
      "div.row.search",
      field(t("page_search"), h("input", box), "unseen"),
      button(label, () => change(search, { open: !search.open }), count > 0 && "primary", {
        "aria-expanded": search.open,
      }),
    ),
    search.open && filters(view, search),
    count > 0 && button(t("page_no_filters"), () => change(search, NO_FILTERS)),
    playsList(view, { text, title, person, since: midnight(search.from, 0), until: midnight(search.to, 1) }),
  );
}

/** @type {(view: any, search: any) => unknown} */
function filters(view, search) {
  /** @type {Title[]} */
  const titles = resource("/titles", progress(view)).data?.titles ?? [];
  /** @type {Person[]} */
  const people = resource("/people", progress(view)).data?.people ?? [];
  const named = titles.map((one) => [one.id, titleName(one)]).sort((a, b) => a[1].localeCompare(b[1]));

  /** @type {(label: string, key: string, options: string[][]) => unknown} */
  const choice = (label, key, options) =>
    select(label, [["", t("page_filter_all")], ...options], search[key], (/** @type {string} */ id) =>
      change(search, { [key]: id }),
    );
  /** @type {(label: string, key: string) => unknown} */
  const date = (label, key) => {
    const onchange = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
      change(search, { [key]: target.value });
    return field(label, h("input", { type: "date", value: search[key], max: "9999-12-31", onchange }));
  };
  return h(
    "div.filters",
    choice(t("page_game"), "title", named),
    choice(
      t("page_person"),
      "person",
      people.map(({ id, name }) => [id, name]),
    ),
    date(t("page_date_from"), "from"),
    date(t("page_date_to"), "to"),
  );
}

/**
 * In this phone's time zone, as the dates in the list are.
 * @type {(day: string, daysLater: number) => number | undefined}
 */
function midnight(day, daysLater) {
  const date = new Date(`${day}T00:00`);
  const time = date.setDate(date.getDate() + daysLater);
  return Number.isNaN(time) ? undefined : time / 1000;
}
