// @ts-check
// All titles, and all people.

import { loading, resource } from "../api.js";
import { h } from "../dom.js";
import { field, section } from "../parts/widgets.js";
import { change, scratch } from "../state.js";
import { t } from "../words.js";
import { day } from "./numbers.js";
import { progress } from "./plays.js";
import { artOf, shortList, titleName } from "./rows.js";

/** @import { Person, Title } from "./shapes.js" */

const FIRST_ROWS = 30;
const SEEN_AT_A_GLANCE = 8; // a longer list gets a search
const sought = scratch(() => ({ text: "" }));

/** @param {any} view */
export function titlesSection(view) {
  const entry = resource("/titles", progress(view));
  const row = (/** @type {Title & { plays: number, last_played: number }} */ title) => {
    const facts = `${t("page_plays_count", title)} · ${t("page_last_played", { date: day(title.last_played) })}`;
    const text = h("div", h("strong", titleName(title)), h("div.muted", facts));
    return h("li", { key: title.id }, h("a", { href: `#/title/${title.id}` }, artOf(title), text));
  };
  return section(null, entry.data ? searched(entry.data.titles, titleName, row) : h("p.muted", loading(entry)));
}

/** @param {any} view */
export function peopleSection(view) {
  const entry = resource("/people", progress(view));
  const row = (/** @type {Person} */ { id, name }) => h("li", { key: id }, h("a", { href: `#/person/${id}` }, name));
  return section(
    t("page_people"),
    entry.data ? searched(entry.data.people, ({ name }) => name, row) : h("p.muted", loading(entry)),
  );
}

/** @type {<T>(items: T[], nameOf: (item: T) => string, row: (item: T) => unknown) => unknown} */
function searched(items, nameOf, row) {
  if (!items.length) return h("p.muted", t("page_no_matches"));
  const search = sought(location.hash);
  const found = items.filter((item) => plain(nameOf(item)).includes(plain(search.text.trim())));
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => change(search, { text: target.value });
  const box = h("input", { type: "search", value: search.text, oninput, placeholder: t("page_search") });
  return [
    (items.length > SEEN_AT_A_GLANCE || search.text) && field(t("page_search"), box, "unseen"),
    found.length ? shortList("all", found, row, FIRST_ROWS) : h("p.muted", t("page_nothing_found")),
  ];
}

/** @param {string} text */
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
