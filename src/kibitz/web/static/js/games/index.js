// Where a game's part of the page is registered. Each has:
//   art(), rules (a message code), play(view), sheet(match, editable)
// and may have:
//   defaults and options(values, set, filmed) for the start form, remark(match, seat), review(match, entry),
//   seatName(seat), and the flags taught, secret, hasPlaces, needsBox (the edition counts without a camera too)
//   and placesCheck (play() shows its second argument, the check of the card in play, itself).

import { leaves } from "./leaves.js";
import { mirror } from "./mirror.js";
import { pad } from "./pad.js";
import { reflection } from "./reflection.js";

export const GAMES = { reflection, leaves, mirror, pad };
