// @ts-check
// The history: its matches, its games and its people.

import { h } from "../dom.js";
import { ladderSection } from "../history/ladder.js";
import { peopleSection, titlesSection } from "../history/lists.js";
import { searchSection } from "../history/search.js";
import { download, section } from "../parts/widgets.js";
import { t } from "../words.js";

export { progress } from "../history/plays.js";

/** @type {Map<string, [label: string, content: (view: any) => unknown]>} */
const PARTS = new Map([
  ["matches", ["page_matches", (view) => [searchSection(view), exportSection()]]],
  ["titles", ["page_titles", titlesSection]],
  ["people", ["page_people", (view) => [ladderSection(view), peopleSection(view)]]],
]);

/** @type {(view: any, wanted?: string) => unknown} */
export function historyScreen(view, wanted = "") {
  const current = PARTS.has(wanted) ? wanted : "matches";
  const links = [...PARTS].map(([part, [label]]) =>
    h("a.button", { href: `#/history/${part}`, "aria-current": part === current ? "page" : null }, t(label)),
  );
  return [h("h1", t("page_tab_history")), h("div.choices.parts", links), PARTS.get(current)?.[1](view)];
}

const exportSection = () =>
  section(t("page_export_all"), h("div.choices", download("CSV", "/export.csv"), download("JSON", "/export.json")));
