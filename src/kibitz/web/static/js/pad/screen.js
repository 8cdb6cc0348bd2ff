// @ts-check
// One pad beside the table, at its own address.

import { attempt, loading, request } from "../api.js";
import { send, sending } from "../commands.js";
import { h } from "../dom.js";
import { doorCard, showInvite } from "../parts/admission.js";
import { confirm, openDialog } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";
import { nameSeat, showRules } from "../parts/menus.js";
import { entryText } from "../parts/pictures.js";
import { steady } from "../parts/steady.js";
import { badge, button, iconButton, link, section } from "../parts/widgets.js";
import { state } from "../state.js";
import { dateOf, nameOf, outcomeOf, signed, t, titleOf, word } from "../words.js";
import { entry } from "./entry.js";
import { chooseWinners } from "./finish.js";
import { noteUse } from "./kept.js";
import { followed, latest, sidesOf } from "./pad.js";
import { inShort } from "./settings.js";
import { padSheet } from "./sheet.js";
import { startForm, startPad } from "./start.js";

/** @import { Pad } from "./pad.js" */

const LONG_HEADING = 30; // characters

/** @type {(view: any, id?: string) => unknown} */
export function padScreen(view, id) {
  const { admitted } = view.you;
  if (!id) return admitted ? startForm() : [h("h1", word("pad")), doorCard(view)];
  const found = followed(id);
  if (!found.data || (found.error && state.online)) return [h("h1", loading(found)), link(t("page_pad_all"), "#/pads")];
  const pad = latest(found.data);
  noteUse("pad", pad.id);
  return [
    heading(pad, admitted),
    h(
      "div.columns",
      h("div.stack", entry(pad, admitted), admitted && pad.over && afterTheEnd(pad), admitted && tools(pad)),
      h("div.stack", section(t("page_sheet"), h("p.muted", dateOf(pad)), padSheet(pad, admitted)), doorCard(view)),
    ),
  ];
}

/** @type {(pad: Pad, admitted: boolean) => unknown} */
function heading(pad, admitted) {
  const players = (pad.sheet.at_target ?? []).map((seat) => nameOf(pad, seat));
  const reached = !pad.over && players.length > 0;
  const invite = () =>
    attempt(async () => showInvite(await request("GET", `/pads/${pad.id}/invite`), t("page_pad_scan")));
  const isLong = (pad.over ? outcomeOf(pad) : titleOf(pad)).length > LONG_HEADING;
  const lines = pad.over
    ? [h("p.context", titleOf(pad)), h("h1", outcomeOf(pad))]
    : [
        h("h1", titleOf(pad)),
        reached
          ? h("p.large", t("pad_target_reached", { players, target: signed(pad.options.target) }))
          : h("p.context", inShort(pad.options)),
      ];
  return h(
    "section.waiting.pad-heading",
    { class: [pad.over && "ended", reached && "asks", isLong && "long"] },
    h("div.stack.tight", { "aria-live": "polite" }, lines),
    admitted && iconButton("qr", t("page_pad_share"), invite),
  );
}

/** @param {Pad} pad */
function afterTheEnd(pad) {
  const again = () => startPad({ do: "rematch", match: pad.id });
  const winning = sidesOf(pad).filter(({ seats }) => pad.winners.includes(seats[0]));
  const isTie = winning.length > 1 && !pad.options.cooperative;
  return h(
    "div.choices",
    isTie && button(t("page_pad_break_tie"), () => chooseWinners(pad)),
    pad.parallel && button(t("page_rematch"), again, "primary", steady("rematch", pad.id)),
    link(t("page_pad_new"), "#/pad"),
  );
}

/** @param {Pad} pad */
function tools(pad) {
  const last = pad.log.at(-1);
  const namesRowByNumber = last?.do === "score" && Boolean(pad.options.rows?.length);
  return [
    h(
      "div.choices",
      button([icon("undo"), t("page_undo")], sending({ do: "undo", entry: pad.undo }, pad), null, {
        disabled: pad.undo === null,
        ...steady("undo", pad.id, pad.undo),
      }),
      button([icon("more"), t("page_more")], () => openDialog(t("page_more"), () => menu(latest(pad)))),
    ),
    !pad.over && last && !namesRowByNumber && h("p.muted", { "aria-live": "polite" }, entryText(last)),
  ];
}

/** @param {Pad} pad */
function menu(pad) {
  const abandon = async () =>
    (await confirm(t("page_abandon_sure"), t("page_abandon"))) && send({ do: "abandon" }, { id: pad.id });
  return [
    h("p.muted", t("page_pad_tap_to_name")),
    h(
      "div.chips",
      pad.players.map((_, seat) => button([badge(seat), nameOf(pad, seat)], () => nameSeat(pad, seat), "chip")),
    ),
    button(t("page_rules"), () => showRules("pad")),
    link(t("page_pad_review"), `#/match/${pad.id}`),
    !pad.over && button(t("page_abandon"), abandon, "danger"),
  ];
}
