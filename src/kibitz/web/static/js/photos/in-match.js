// @ts-check
// "Photograph the card" and "Photograph the claim", in a match that no camera follows.

import { resource } from "../api.js";
import { h } from "../dom.js";
import { requestView } from "../live.js";
import { photoForUpload } from "../photo-upload.js";
import { scratch } from "../state.js";
import { busily, progressAndRefusal } from "../teach/refusals.js";
import { editionName, t } from "../words.js";
import { PHOTO_GAMES } from "./games.js";
import { shutter } from "./shutter.js";

/** @type {() => {path?: string, refusedAt?: string, busy?: boolean, refusal?: any}} */
const shot = scratch(() => ({}));

/** @param {any} match */
const boxFor = (match) =>
  PHOTO_GAMES[match.game] &&
  resource("/editions").data?.editions.find((/** @type {any} */ one) => one.game === match.game);

/** @param {any} view */
export function photoAdvice({ match }) {
  const box = match.photograph && boxFor(match);
  return (
    box && h("small.muted", t(PHOTO_GAMES[match.game].advice), " ", t("page_read_with", { name: editionName(box) }))
  );
}

/** @param {any} view */
export function photographing({ match, you }) {
  if (!boxFor(match) || !you.admitted) return null;
  const game = PHOTO_GAMES[match.game];
  const [own, newestEntry] = [shot(), `${match.id} ${match.log.at(-1)?.seq}`];
  if (own.refusal && (own.refusedAt ??= newestEntry) !== newestEntry) own.refusal = null;
  const subject = Object.entries(match.photograph ?? {}).filter(([, value]) => value !== null);
  const path = `/matches/${match.id}/photo?${new URLSearchParams(subject)}`;
  // The table may move on while the camera is open. The photo is for what was on the screen when it opened.
  const opened = () => (own.path = path);
  const take = (/** @type {File} */ file) =>
    busily(own, async () => {
      const wanted = own.path ?? path;
      own.path = own.refusedAt = undefined;
      await requestView("POST", wanted, await photoForUpload(file));
      scrollTo(0, 0);
    });
  // Hidden and not removed, since an input that has left the page loses the photo that it was waiting for.
  return h(
    "div.stack.tight.photographing",
    { hidden: !match.photograph && !own.refusal && !own.busy },
    h("div.stack.tight", { hidden: !match.photograph }, shutter(t(game.label), { take, opened, busy: own.busy })),
    progressAndRefusal(own),
  );
}
