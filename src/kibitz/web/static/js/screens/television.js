// @ts-check
// The table in large type, with nothing to tap and no secrets. Nobody scrolls a television, so it always fits.

import { h } from "../dom.js";
import { GAMES } from "../games/index.js";
import { televisionLadder } from "../history/ladder.js";
import { banner, questionPicture } from "../parts/banner.js";
import { scaledToFit } from "../parts/fit.js";
import { warnings } from "../parts/notices.js";
import { sheetTable } from "../parts/sheet.js";
import { podium, scoreboard } from "../parts/standings.js";
import { section } from "../parts/widgets.js";
import { hasPodium, showsMatch } from "./table.js";

const LATEST_ROUNDS = 12;
const ROUNDS_BESIDE_LADDER = 5; // with more, the ladder would make the sheet too small to read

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
  const picture = hasPodium(view) ? podium(match, televisionLadder(view)) : game.picture?.(view);
  const sheet = game.latest?.(match, LATEST_ROUNDS) ?? sheetTable(match, null, undefined, LATEST_ROUNDS);
  const sheetIsShort = (match.sheet.moves ?? match.points).length <= ROUNDS_BESIDE_LADDER;
  const beside = [section(null, sheet), !hasPodium(view) && sheetIsShort && televisionLadder(view)];
  const shown = question?.picture ? questionPicture(view) : picture || scaledToFit(scoreboard(view));
  return h(
    "div.stage",
    warnings(view),
    banner({ ...view, question: question && { ...question, picture: false } }),
    h("div.side-by-side", shown, scaledToFit(beside)),
    picture && !hasPodium(view) && scoreboard(view),
  );
}
