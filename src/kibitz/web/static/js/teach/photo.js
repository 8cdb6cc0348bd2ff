// The wizard's step that takes a photo with the table's camera, or an uploaded one.

import { request, requireSize } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../parts/icons.js";
import { cameraPicture } from "../parts/pictures.js";
import { button, filePicker } from "../parts/widgets.js";
import { change } from "../state.js";
import { t } from "../words.js";

export const MAX_PHOTO_MB = 25;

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

function draw(key, work, lesson, { view, busily }) {
  if (work.photo) {
    return [
      h("img.photo", { src: work.photo, alt: t("page_your_photo") }),
      button(t("page_another_photo"), () => change(work, { photo: null })),
    ];
  }
  const take = (file) =>
    busily(async () => {
      const taken = await request("POST", "/teaching/photo", file && requireSize(file, MAX_PHOTO_MB));
      const image = Object.assign(new Image(), { src: taken.photo });
      await image.decode();
      // Points that were tapped in the photo before mean nothing in this one.
      for (const step of lesson.course.steps) if (step.tapsIn === key) delete lesson.work[step.key];
      Object.assign(work, taken, { image });
    });
  return [
    view.camera.present && cameraPicture(view),
    h(
      "div.choices",
      view.camera.visible &&
        button([icon("camera"), t("page_take_photo")], () => take(), "primary", { disabled: lesson.busy }),
      filePicker(t("page_upload_photo"), "image/jpeg,image/png,image/webp", take),
    ),
  ];
}
