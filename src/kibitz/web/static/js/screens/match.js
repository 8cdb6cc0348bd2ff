// One kept match: its sheet, its plot, a review step by step, and its exports.

import { loading, resource } from "../api.js";
import { asOwner, send } from "../commands.js";
import { h } from "../dom.js";
import { GAMES } from "../games/index.js";
import { confirm } from "../parts/dialog.js";
import { nameSeat } from "../parts/menus.js";
import { entryPhoto, entryText } from "../parts/pictures.js";
import { tokenColours } from "../parts/seat-colours.js";
import { hasPlot, plot } from "../parts/sheet.js";
import { badge, button, download, iconButton, link, section } from "../parts/widgets.js";
import { change, go, scratch } from "../state.js";
import { dateOf, nameOf, outcomeOf, t, titleOf } from "../words.js";
import { progress } from "./history.js";

const reviewOf = scratch(() => ({ index: 0 }));

export function matchScreen(view, id) {
  const entry = resource(`/matches/${id}`, `${progress(view)} ${view.you.admitted} ${view.camera.secret}`);
  const match = entry.data;
  if (!match || entry.error) return h("h1", loading(entry));
  const game = GAMES[match.game];
  const { admitted } = view.you;
  const player = (_, seat) =>
    button([badge(seat), nameOf(match, seat)], () => nameSeat(match, seat), "chip", { disabled: !admitted });
  const minutes = Math.round(match.duration / 60); // 0 where an imported play has no duration
  const when = [titleOf(match), dateOf(match), minutes && t("page_minutes", { minutes })].filter(Boolean).join(" · ");
  return [
    match.players.some(({ token }) => token) && tokenColours(match),
    h("section.waiting.ended", h("p.context", when), h("h1", outcomeOf(match))),
    h("div.chips", match.players.map(player)),
    admitted && isSetAside(view, match) && unfinished(match),
    h(
      "div.columns",
      h(
        "div.stack",
        section(t("page_sheet"), game.sheet(match, admitted)),
        hasPlot(match) && section(t("page_running_totals"), plot(match)),
      ),
      h(
        "div.stack.unprinted",
        review(match, game),
        link(t("page_title_statistics", { title: titleOf(match) }), `#/title/${match.title_id}`, "chip"),
        exports(view, match, game),
      ),
    ),
  ];
}

/** Unfinished but not at the table, as after a restore. */
const isSetAside = (view, match) => !match.over && view.match?.id !== match.id;

function unfinished(match) {
  const resume = async () => (await send({ do: "continue" }, match)) && go("/");
  const abandon = async () =>
    (await confirm(t("page_abandon_sure"), t("page_abandon"))) && send({ do: "abandon" }, match);
  return h(
    "div.choices.unprinted",
    match.parallel
      ? link(t("page_continue_match"), `#/pad/${match.id}`, "primary")
      : button(t("page_continue_match"), resume, "primary"),
    button(t("page_abandon"), abandon, "danger"),
  );
}

function review(match, game) {
  const steps = match.log.filter((entry) => entry.outcome.length);
  if (!steps.length) return null;
  const shown = reviewOf(match.id);
  const entry = steps[shown.index];
  const to = (index) => change(shown, { index });
  const slider = { type: "range", min: 0, max: steps.length - 1, value: shown.index, "aria-label": t("page_review") };
  return section(
    t("page_review"),
    h(
      "div.row",
      iconButton("west", t("page_previous_step"), () => to(shown.index - 1), { disabled: shown.index === 0 }),
      h("input", { ...slider, oninput: (event) => to(Number(event.target.value)) }),
      iconButton("east", t("page_next_step"), () => to(shown.index + 1), {
        disabled: shown.index === steps.length - 1,
      }),
    ),
    h("p.muted", t("page_step", { number: shown.index + 1, of: steps.length }), entry.undone && ` · ${t("page_undone")}`),
    h("p.large", { "aria-live": "polite", class: entry.undone && "gone" }, entryText(entry)),
    entryPhoto(match, entry),
    !entry.undone && game.review?.(match, entry),
  );
}

function exports(view, match, game) {
  const path = `/matches/${match.id}`;
  const remove = async () => {
    if (!(await confirm(t("page_delete_match_sure"), t("page_delete")))) return;
    go("/history");
    asOwner("DELETE", path);
  };
  return section(
    t("page_export"),
    h(
      "div.choices",
      download("CSV", `${path}/sheet.csv`),
      download("JSON", path, `kibitz-${match.id}-sheet.json`),
      button(t("page_print"), () => print()),
      match.over && link("BG Stats", match.bg_stats),
      (match.over || !game.secret) && download(t("page_recording"), `${path}/recording.json`),
    ),
    view.you.admitted && (match.over || isSetAside(view, match)) && button(t("page_delete"), remove, "danger"),
  );
}
