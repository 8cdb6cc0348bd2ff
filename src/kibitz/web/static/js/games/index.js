// Where a game's part of the page is registered. Each has:
//   art(), rules (a message code), play(view, checking), sheet(match, editable)
// and may have:
//   picture(view), extras(view), latest(match, count) for the television's sheet, remark(match, seat), review(match, entry),
//   defaults and options(values, set, filmed) for the start form, seatName(seat), startsAt (a start form's own address),
//   scored(match, news) for a score that gets the whole screen,
//   and the flags hasTokens, oldestStarts, taught, secret, listsTotals (play() stands in for the scoreboard),
//   hasPlaces and needsBox (the edition counts without a camera too).
// A phone shows picture() and the controls of play() on one screen, and extras() below. `checking` is true while
// the card in play takes the picture's place.

import { pad } from "../pad/game.js";
import { leaves } from "./leaves.js";
import { mirror } from "./mirror.js";
import { reflection } from "./reflection.js";

export const GAMES = { reflection, leaves, mirror, pad };
