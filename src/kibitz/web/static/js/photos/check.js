// @ts-check
// The quick check: one photo and its verdict, with no match.

import { loading, request, resource } from "../api.js";
import { h } from "../dom.js";
import { markVerdict } from "../moments/moment.js";
import { doorCard } from "../parts/admission.js";
import { icon } from "../parts/icons.js";
import { field, link, section, select } from "../parts/widgets.js";
import { photoForUpload } from "../photo-upload.js";
import { change } from "../state.js";
import { busily, progressAndRefusal } from "../teach/refusals.js";
import { editionName, t, word, words } from "../words.js";
import { PHOTO_GAMES } from "./games.js";
import { reportButton } from "./report.js";
import { shutter } from "./shutter.js";

/** @typedef {{id: string, game: string, name: string}} Box */
/** @typedef {{box?: string, sent?: {box: string, photo: Blob}, result?: any, note?: string, busy?: boolean}} Check */
/** @typedef {{message: any, correct: boolean | null, picture: string}} Verdict */

const MAX_NOTE_LENGTH = 300;

/** @type {Record<string, Check>} */
const checks = {};

export const quickCheckLink = () => link([icon("camera"), t("page_quick_check")], "#/check", "big");

/** @param {any} view */
export function checkScreen(view) {
  const title = h("h1", t("page_quick_check"));
  if (!view.you.admitted) return [title, doorCard(view)];
  const shelf = resource("/editions");
  if (!shelf.data) return h("h1", loading(shelf));
  /** @type {Box[]} */
  const boxes = shelf.data.editions;
  return [
    title,
    h("p", t("page_check_about")),
    Object.keys(PHOTO_GAMES).map((game) =>
      gameCheck(
        game,
        boxes.filter((box) => box.game === game),
        view.camera.secret,
      ),
    ),
    link(t("page_teach_own_box"), "#/editions"),
  ];
}

/** @type {(game: string, boxes: Box[], secret: boolean) => unknown} */
function gameCheck(game, boxes, secret) {
  const check = (checks[game] ??= {});
  const box = boxes.find(({ id }) => id === check.box) ?? boxes[0];
  if (!box) return section(word(game), h("p", t("page_check_no_box")));
  const { label, advice, details } = PHOTO_GAMES[game];
  const take = (/** @type {File} */ file) =>
    busily(check, async () => {
      change(check, { result: null, sent: null, note: "" });
      check.sent = { box: box.id, photo: await photoForUpload(file) };
      check.result = await request("POST", `/editions/${box.id}/check`, check.sent.photo);
      const [first, ...others] = check.result.verdicts;
      if (first.correct !== null && !others.length) markVerdict(first.correct, words(first.message));
    });
  const names = boxes.map((one) => [one.id, editionName(one)]);
  const mounted = (/** @type {Element} */ node) => node.closest("section")?.scrollIntoView();
  return section(
    word(game),
    shutter(t(label), { take, busy: check.busy }),
    progressAndRefusal(check),
    check.result &&
      h("div.stack", { mounted, role: "status" }, check.result.verdicts.map(verdict), details?.(check.result)),
    h("p.muted", t(advice)),
    boxes.length > 1
      ? select(t("page_edition"), names, box.id, (/** @type {string} */ id) => change(check, { box: id }))
      : h("p.muted", t("page_read_with", { name: editionName(box) })),
    !check.busy && !secret && report(check),
  );
}

/** @param {Verdict} verdict */
function verdict({ message, correct, picture }) {
  const [kind, sign, text] = correct ? ["right", "right", "page_check_right"] : ["wrong", "close", "page_check_wrong"];
  return [
    correct !== null && h("p.large.row", { class: kind }, icon(sign), h("strong", t(text))),
    h("p", words(message)),
    h("img.photo", { src: picture, alt: words(message) }),
  ];
}

/** @param {Check} check */
function report(check) {
  if (!check.sent) return null;
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => change(check, { note: target.value });
  const path = `/editions/${check.sent.box}/report.zip?${new URLSearchParams({ note: check.note ?? "" })}`;
  return [
    field(t("page_report_note"), h("input", { value: check.note, maxlength: MAX_NOTE_LENGTH, oninput })),
    reportButton(path, check.sent.photo),
  ];
}
