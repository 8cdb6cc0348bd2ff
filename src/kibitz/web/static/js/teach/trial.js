// Tries an edition on what the camera sees, or on a photo, and draws what was read.

import { Refused, attempt, loading, request, resource } from "../api.js";
import { hasCards } from "../cards/editor.js";
import { h } from "../dom.js";
import { doorCard } from "../parts/admission.js";
import { icon } from "../parts/icons.js";
import { whileShown } from "../parts/pictures.js";
import { button, filePicker, link } from "../parts/widgets.js";
import { PHOTO_TYPES, photoForUpload } from "../photo-upload.js";
import { change, scratch } from "../state.js";
import { editionName, t, words } from "../words.js";
import { COURSES } from "./courses.js";

const ZOOM = 3;
const AGAIN_MS = 1000;
const trialOf = scratch(() => ({ result: null, trouble: null, uploaded: false, zoom: 1 }));

export function trialScreen(view, id) {
  const shelf = resource("/editions");
  const edition = shelf.data?.editions.find((one) => one.id === id);
  if (!edition) return h("h1", shelf.data ? t("no_such_edition") : loading(shelf));
  const title = h("h1", t("page_trial_of", { name: editionName(edition) }));
  if (!view.you.admitted) return [title, doorCard(view)];
  if (view.camera.secret) return [title, h("p", t("page_camera_secret"))];
  const trial = trialOf(id);
  const read = (photo) => request("POST", `/editions/${id}/trial`, photo);
  const upload = (file) =>
    attempt(async () =>
      change(trial, { result: await read(await photoForUpload(file)), uploaded: true, trouble: null }),
    );
  const look = async () => {
    try {
      const result = await read();
      if (!trial.uploaded) change(trial, { result, trouble: null });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      change(trial, { trouble: words(error.reason) });
    }
  };
  const further = COURSES[edition.game]?.further;
  return [
    title,
    h("p", t("page_trial_about")),
    view.camera.visible &&
      !trial.uploaded &&
      h("p.muted", { mounted: (node) => whileShown(node, AGAIN_MS, look) }, t("page_trial_live")),
    trial.trouble && h("p.warning", trial.trouble),
    trial.result && [zoomable(trial), outcome(trial.result.reading)],
    h(
      "div.choices",
      filePicker(t("page_upload_photo"), PHOTO_TYPES, upload),
      view.camera.visible &&
        trial.uploaded &&
        button([icon("camera"), t("page_camera")], () => change(trial, { uploaded: false })),
      further && link(t(further.label), `#/teach/${edition.game}/${id}`),
    ),
    hasCards(edition.game) && [h("p", t("page_learn_box_about")), link(t("page_learn_box"), `#/box/${id}`, "primary")],
    link(t("page_to_the_table"), "#/table", "primary big"),
  ];
}

/** A tap enlarges the picture around that point, or makes it whole again. */
function zoomable(trial) {
  const zoom = (event) => {
    const scroller = document.querySelector(".tapper");
    const [x, y] = event.detail
      ? [event.offsetX, event.offsetY]
      : [scroller.clientWidth / 2, scroller.clientHeight / 2];
    change(trial, { zoom: trial.zoom === 1 ? ZOOM : 1 });
    requestAnimationFrame(() =>
      scroller.scrollTo(ZOOM * x - scroller.clientWidth / 2, ZOOM * y - scroller.clientHeight / 2),
    );
  };
  const picture = h("img.photo", { src: trial.result.picture, alt: t("page_trial_picture") });
  return h("div.tapper", button(picture, zoom, "cell", { style: { width: `${100 * trial.zoom}%` } }));
}

function outcome({ status, doubt }) {
  const text = status === "ok" ? t("page_trial_ok") : status === "empty" ? t("page_trial_empty") : words(doubt);
  return h(
    "p.large.row",
    { role: "status", class: status === "ok" && "right" },
    status === "ok" && icon("right"),
    text,
  );
}
