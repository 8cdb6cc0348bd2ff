// The boxes that have been taught.

import { attempt, request, requireSize, resource, tell } from "../api.js";
import { hasCards } from "../cards/editor.js";
import { asOwner } from "../commands.js";
import { h } from "../dom.js";
import { GAMES } from "../games/index.js";
import { doorCard } from "../parts/admission.js";
import { askText, confirm } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";
import { button, download, filePicker, link, section } from "../parts/widgets.js";
import { go, preferences } from "../state.js";
import { COURSES } from "../teach/courses.js";
import { editionName, t, word } from "../words.js";

const MAX_EDITION_MB = 48;

export function editionsScreen(view) {
  const editions = resource("/editions").data?.editions ?? [];
  const { admitted } = view.you;
  const rows = (game) => editions.filter((one) => one.game === game).map((edition) => editionRow(view, edition));
  const shelf = (game) =>
    h(
      "section.card",
      h("div.row.heading", GAMES[game].art(), h("h2", word(game))),
      rows(game),
      admitted && link([icon("plus"), t("page_teach", { game })], `#/teach/${game}`, "primary"),
    );
  return [
    h("h1", t("page_tab_editions")),
    doorCard(view),
    Object.keys(COURSES).map(shelf),
    admitted && [
      section(
        t("page_other_cards"),
        h("p", t("page_other_cards_about")),
        rows("cards"),
        button([icon("plus"), t("page_teach_other_cards")], teachOtherCards),
      ),
      section(t("page_kit"), h("p", t("page_kit_about")), download("PDF", `/kit.pdf?language=${preferences.language}`)),
      filePicker(t("page_import_edition"), ".json,application/json", importEdition),
    ],
  ];
}

function editionRow(view, edition) {
  const { id, game } = edition;
  const name = editionName(edition);
  const path = `/editions/${id}`;
  const further = COURSES[game]?.further;
  const rename = async () => {
    const text = await askText(t("page_name"), { value: name });
    if (text) attempt(() => request("PATCH", path, { name: text }));
  };
  const remove = async () =>
    (await confirm(t("page_delete_edition_sure", { name }), t("page_delete"))) && asOwner("DELETE", path);
  const tools = [
    hasCards(game) && [link(t("page_learn_box"), `#/box/${id}`), link(t("page_learnt_cards"), `#/cards/${id}`)],
    link(t("page_try"), `#/trial/${id}`),
    further && link(t(further.label), `#/teach/${game}/${id}`),
    button(t("page_rename"), rename),
    !(GAMES[game]?.secret && view.camera.secret) && download(t("page_export"), `${path}/edition.json`),
    button(t("page_delete"), remove, "danger"),
  ];
  return view.you.admitted ? h("details", { key: id }, h("summary", name), h("div.choices", tools)) : h("p", name);
}

async function teachOtherCards() {
  const name = await askText(t("page_name"));
  if (name) attempt(async () => go(`/box/${(await request("POST", "/editions", { game: "cards", name })).id}`));
}

function importEdition(file) {
  attempt(async () =>
    tell(t("page_learnt", await request("POST", "/editions/import", requireSize(file, MAX_EDITION_MB)))),
  );
}
