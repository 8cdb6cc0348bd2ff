// Photos: the camera's, and those that verdicts keep.

import { API } from "../api.js";
import { h } from "../dom.js";
import { redraw } from "../state.js";
import { t, words } from "../words.js";

const FRAME_MS = 400;
const missing = new Set();

/** Calls `work` again and again for as long as the node is on the page. */
export async function whileShown(node, milliseconds, work) {
  while (node.isConnected) {
    if (!document.hidden) await work();
    await new Promise((resume) => setTimeout(resume, milliseconds));
  }
}

export function cameraPicture({ camera }) {
  if (camera.fault) return h("p.warning", words(camera.fault));
  if (camera.secret) return h("p.muted", t("page_camera_secret"));
  if (!camera.visible || !camera.size) return null;
  const [width, height] = camera.size;
  const mounted = (image) => whileShown(image, FRAME_MS, () => nextFrame(image));
  return h("img.photo", { alt: t("page_camera"), width, height, mounted });
}

function nextFrame(image) {
  return new Promise((done) => {
    image.onload = image.onerror = done;
    image.src = `${API}/camera.jpg?${Date.now()}`;
  });
}

export function photo(path, alt) {
  if (missing.has(path)) return h("p.muted", t("no_such_picture"));
  const onerror = () => {
    missing.add(path);
    redraw();
  };
  return h("img.photo", { key: path, src: API + path, alt, onerror });
}

export const entryText = (entry) => entry.outcome.map(words).join(" ");
export const entryPhoto = (match, entry) =>
  entry.photo && photo(`/matches/${match.id}/photos/${entry.seq}.jpg`, entryText(entry));
