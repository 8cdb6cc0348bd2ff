// @ts-check
// An edition's learnt cards, to look at, edit and delete.

import { API, loading, request, resource, tell } from "../api.js";
import { asOwner } from "../commands.js";
import { h } from "../dom.js";
import { doorCard } from "../parts/admission.js";
import { icon } from "../parts/icons.js";
import { button, iconButton, link } from "../parts/widgets.js";
import { go, scratch } from "../state.js";
import { busily, progressAndRefusal } from "../teach/refusals.js";
import { editionName, signed, t } from "../words.js";
import { draftOf } from "./card.js";
import { cardEditor, editionNamed } from "./editor.js";

/** @import { Card, Draft, Edition } from "./card.js" */
/** @typedef {Card & {id: string, picture: string, width: number, height: number}} Learnt */
/** @typedef {{cards: Learnt[], most: number, hash: string, undoable: boolean}} Deck */
/** @typedef {import("../teach/refusals.js").Asking & {draft?: Draft, photo?: import("./card.js").Photo}} Visit */

/** @type {(address: string) => Visit} */
const visitOf = scratch(() => ({}));

/** @type {(view: any, id: string, cardId?: string) => unknown} */
export function galleryScreen(view, id, cardId) {
  const [shelf, edition] = [resource("/editions"), editionNamed(id)];
  if (!edition) return h("h1", shelf.data ? t("no_such_edition") : loading(shelf));
  const title = h("h1", t("page_cards_of", { name: editionName(edition) }));
  if (!view.you.admitted) return [title, doorCard(view)];
  if (view.camera.secret) return [title, h("p", t("secret_until_end"))];
  const deck = resource(`/editions/${id}/cards`);
  if (!deck.data) return [title, h("p", loading(deck))];
  const visit = visitOf(location.hash);
  if (!cardId) return [title, progressAndRefusal(visit), thumbnails(edition, deck.data, visit)];
  return [
    h(
      "div.row.lesson",
      iconButton("west", t("page_back"), () => go(`/cards/${id}`)),
      title,
    ),
    progressAndRefusal(visit),
    oneCard(edition, deck.data, cardId, visit),
  ];
}

/** @type {(edition: Edition, deck: Deck, visit: Visit) => unknown} */
function thumbnails({ id }, { cards, hash, undoable }, visit) {
  const undo = () =>
    busily(visit, async () => {
      await request("POST", `/editions/${id}/cards/undo`, { hash });
      tell(t("page_undone"));
    });
  /** @type {(card: Learnt, index: number) => unknown} */
  const thumbnail = ({ id: cardId, picture, width, height, name, points }, index) => {
    const [src, alt] = [
      `${API}/editions/${id}/cards/${picture}`,
      name ? "" : t("page_card_number", { number: index + 1 }),
    ];
    const image = h("img", { loading: "lazy", width, height, alt, src });
    const worth = typeof points === "number" && name !== signed(points) && ` (${signed(points)})`;
    return h("li", { key: cardId }, h("a", { href: `#/cards/${id}/${cardId}` }, image, name, worth));
  };
  return [
    h("p.large", { role: "status" }, t("page_cards_known", { count: cards.length })),
    h(
      "div.choices",
      link([icon("plus"), t("page_learn_box")], `#/box/${id}`, "primary"),
      button([icon("undo"), t("page_undo_change")], undo, null, { disabled: !undoable }),
    ),
    h("ul.gallery", cards.map(thumbnail)),
  ];
}

/** @type {(edition: Edition, deck: Deck, cardId: string, visit: Visit) => unknown} */
function oneCard(edition, deck, cardId, visit) {
  const learnt = deck.cards.find(({ id }) => id === cardId);
  if (!learnt) return h("p", t("no_such_card"));
  const { id, picture, width, height, ...card } = learnt;
  const path = `/editions/${edition.id}/cards`;
  const photo = { photo: `${API}${path}/${picture}`, width, height };
  // The draft's points belong to the picture that it was made from.
  if (!visit.draft || visit.photo?.photo !== photo.photo) Object.assign(visit, { draft: draftOf(card), photo });
  const draft = /** @type {Draft} */ (visit.draft);
  const leave = () => go(`/cards/${edition.id}`);
  const save = () => busily(visit, () => request("PATCH", `${path}/${id}`, draft.card).then(leave));
  const remove = async () => (await asOwner("DELETE", `${path}/${id}`)) && leave();
  /** @param {boolean} complete */
  const choices = (complete) => [
    button(t("page_delete"), remove, "danger"),
    button(t("page_save"), save, "primary", { disabled: !complete || !draft.past?.length }),
  ];
  return cardEditor(draft, photo, edition, { choices });
}
