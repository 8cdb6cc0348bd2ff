// @ts-check
// The table in large type, with nothing to tap and no secrets. Nobody scrolls a television, so it always fits.

import { h } from "../dom.js";
import { GAMES } from "../games/index.js";
import { televisionLadder } from "../history/ladder.js";
import { banner } from "../parts/banner.js";
import { scaledToFit } from "../parts/fit.js";
import { warnings } from "../parts/notices.js";
import { sheetTable } from "../parts/sheet.js";
import { podium, scoreboard } from "../parts/standings.js";
import { section } from "../parts/widgets.js";
import { hasPodium, showsMatch } from "./table.js";

const LATEST_ROUNDS = 12;

/** @param {any} own the view as this device may see it */
export function televisionScreen(own) {
  const view = { ...own, you: { ...own.you, admitted: false, seat: null, private: null }, television: true };
  return showsMatch(view) ? matchScreen(view) : idleScreen(view);
}

/** @param {any} view */
function idleScreen(view) {
  const beside = [
    h(
      "div.emblems",
      Object.values(GAMES).map((game) => game.art()),
    ),
    televisionLadder(view),
  ];
  return h("div.stage", warnings(view), banner(view), scaledToFit(beside));
}

/** @param {any} view */
function matchScreen(view) {
  const { match, question } = view;
  const game = /** @type {any} */ (GAMES)[match.game];
  const picture = hasPodium(view) ? podium(match) : game.picture?.(view);
  const sheet = game.latest?.(match, LATEST_ROUNDS) ?? sheetTable(match, null, undefined, LATEST_ROUNDS);
  const beside = [picture && !hasPodium(view) && scoreboard(view), section(null, sheet), televisionLadder(view)];
  return [
    h("div.stage", warnings(view), banner(view), !question?.picture && (picture || scaledToFit(scoreboard(view)))),
    scaledToFit(beside),
  ];
}
