// Past matches, and each person's wins and records.

import { attempt, loading, request, resource } from "../api.js";
import { asOwner } from "../commands.js";
import { h } from "../dom.js";
import { GAMES } from "../games/index.js";
import { askText, confirm } from "../parts/dialog.js";
import { button, download, link, section } from "../parts/widgets.js";
import { change, go, scratch } from "../state.js";
import { dateOf, nameOf, outcomeOf, signed, t, titleOf, word } from "../words.js";

const shown = scratch(() => ({ pages: 1 }));

/** Changes whenever the match at the table does. */
export const progress = ({ match }) => JSON.stringify([match?.id, match?.log.at(-1)?.seq, match?.players]);

export function historyScreen(view) {
  const people = resource("/people", progress(view)).data?.people ?? [];
  return [
    h("h1", t("page_tab_history")),
    people.length > 0 &&
      section(
        t("page_people"),
        h(
          "div.chips.people",
          people.map(({ id, name }) => link(name, `#/person/${id}`, "chip")),
        ),
      ),
    section(t("page_matches"), matches(view)),
    section(t("page_export_all"), h("div.choices", download("CSV", "/export.csv"), download("JSON", "/export.json"))),
  ];
}

function matches(view) {
  const [all, list] = [[], shown()];
  let page = resource("/matches", progress(view));
  for (let count = 1; page.data; count += 1) {
    all.push(...page.data.matches);
    if (count === list.pages || page.data.next === null) break;
    page = resource(`/matches?before=${page.data.next}`);
  }
  return [
    all.length > 0 && h("ul.list", all.map(matchRow)),
    !page.data && h("p.muted", loading(page)),
    page.data && !all.length && h("p.muted", t("page_no_matches")),
    page.data && page.data.next !== null && button(t("page_older"), () => change(list, { pages: list.pages + 1 })),
  ];
}

function matchRow(match) {
  const players = match.players.map(
    (_, seat) => nameOf(match, seat) + (match.totals ? ` ${signed(match.totals[seat])}` : ""),
  );
  const text = h(
    "div",
    h("strong", `${titleOf(match)}: ${outcomeOf(match)}`),
    h("div", players.join(" · ")),
    h("small.muted", dateOf(match)),
  );
  return h("li", { key: match.id }, h("a", { href: `#/match/${match.id}` }, GAMES[match.game].art(), text));
}

export function personScreen(view, id) {
  const path = `/people/${id}`;
  const entry = resource(path, progress(view));
  const person = entry.data;
  if (!person || entry.error) return h("h1", loading(entry));
  const rename = async () => {
    const name = await askText(t("page_name"), { value: person.name });
    if (name) attempt(() => request("PATCH", path, { name }));
  };
  const forget = async () => {
    if (!(await confirm(t("page_forget_sure", { name: person.name }), t("page_delete")))) return;
    go("/history");
    asOwner("DELETE", path);
  };
  const headings = ["page_game", "page_played", "page_won", "page_record"].map((code) =>
    h("th", { scope: "col" }, t(code)),
  );
  const row = ({ game, played, won, best }) =>
    h(
      "tr",
      h("th", { scope: "row" }, word(game)),
      [played, won, best ?? "–"].map((cell) => h("td", signed(cell))),
    );
  return [
    h("h1", person.name),
    section(
      null,
      person.games.length
        ? h("table.sheet", h("thead", h("tr", headings)), h("tbody", person.games.map(row)))
        : h("p.muted", t("page_no_matches")),
    ),
    view.you.admitted && h("div.choices", button(t("page_rename"), rename), button(t("page_delete"), forget, "danger")),
  ];
}
