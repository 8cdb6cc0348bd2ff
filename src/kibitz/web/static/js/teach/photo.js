// The wizard's step that takes a photo with the table's camera, or an uploaded one.

import { request } from "../api.js";
import { h } from "../dom.js";
import { demoBox } from "../parts/demo.js";
import { icon } from "../parts/icons.js";
import { cameraPicture } from "../parts/pictures.js";
import { button, filePicker } from "../parts/widgets.js";
import { PHOTO_TYPES, photoForUpload } from "../photo-upload.js";
import { change } from "../state.js";
import { t } from "../words.js";
import { busily } from "./refusals.js";

export function photoStep(key, prompt, more) {
  return {
    key,
    prompt,
    ...more,
    fresh: () => ({ photo: null }),
    value: (work) => work.photo,
    draw: (...given) => draw(key, ...given),
  };
}

/** The uploaded file, or else the camera's picture. */
export const takePhoto = async (file) => request("POST", "/teaching/photo", file && (await photoForUpload(file)));

export function photoChoices(view, take, busy) {
  return [
    demoBox(view),
    view.camera.present && cameraPicture(view),
    h(
      "div.choices",
      view.camera.visible &&
        button([icon("camera"), t("page_take_photo")], () => take(), "primary", { disabled: busy }),
      filePicker(t("page_upload_photo"), PHOTO_TYPES, take),
    ),
  ];
}

function draw(key, work, lesson, { view, steps }) {
  if (work.photo && !work.retaking) {
    return [
      h("img.photo", { src: work.photo, alt: t("page_your_photo") }),
      button(t("page_another_photo"), () => change(work, { retaking: true })),
    ];
  }
  const take = (file) =>
    busily(lesson, async () => {
      const taken = await takePhoto(file);
      for (const step of steps) if (step.tapsIn === key) carryOver(lesson, step.key, work, taken);
      Object.assign(work, taken, { retaking: false });
    });
  return [
    photoChoices(view, take, lesson.busy),
    work.photo && button(t("page_keep_photo"), () => change(work, { retaking: false })),
  ];
}

/** A photo is mostly taken again for its light, with everything lying as it did, so the owner's taps are kept. */
function carryOver(lesson, key, before, after) {
  const work = lesson.work[key];
  if (!work?.touched) return void delete lesson.work[key];
  const moved = ({ at: [x, y], ...mark }) => ({
    ...mark,
    at: [(x * after.width) / before.width, (y * after.height) / before.height],
  });
  if (work.marks) Object.assign(work, { marks: work.marks.map(moved), past: [], carried: true });
}
