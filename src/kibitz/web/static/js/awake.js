// @ts-check
// Keeps the screen on. Wake Lock needs HTTPS, so elsewhere a muted video plays: browsers stay awake for one that fills the screen.

import { h } from "./dom.js";
import { whileShown } from "./parts/pictures.js";

const CHECK_MS = 2000;
const REWIND_AFTER = 4; // seconds, of the video's ten. Safari lets the screen sleep during a video that loops by itself.

/** The screen stays on for as long as this is on the page. */
export function stayAwake() {
  if ("wakeLock" in navigator) return h("span.unseen", { key: "awake", mounted: holdLock });
  const sources = ["mp4", "webm"].map((type) =>
    h("source", { src: `/static/media/awake.${type}`, type: `video/${type}` }),
  );
  const quiet = { playsinline: true, disablepictureinpicture: true, disableremoteplayback: true, "aria-hidden": true };
  return h("video.awake", { ...quiet, mounted: keepPlaying }, sources);
}

/**
 * A phone that saves power refuses, or waits for a tap. It is asked again at the next check.
 * @param {DOMException} error
 */
function unlessRefused(error) {
  if (!["NotAllowedError", "AbortError", "NotSupportedError"].includes(error.name)) throw error;
  return null;
}

/** @param {Element} node */
async function holdLock(node) {
  /** @type {{lock: WakeLockSentinel | null}} */
  const held = { lock: null };
  // The browser takes the lock away whenever the page is hidden.
  await whileShown(node, CHECK_MS, async () => {
    if (!held.lock || held.lock.released) held.lock = await navigator.wakeLock.request("screen").catch(unlessRefused);
  });
  await held.lock?.release();
}

/** @param {HTMLVideoElement} video */
async function keepPlaying(video) {
  const play = () => {
    if (video.currentTime > REWIND_AFTER) video.currentTime = 0;
    if (video.paused) video.play().catch(unlessRefused);
  };
  video.muted = true;
  addEventListener("click", play);
  await whileShown(video, CHECK_MS, play);
  removeEventListener("click", play);
}
