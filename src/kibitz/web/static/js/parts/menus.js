// What can be done to a match as a whole: look up its rules, name its players, leave it.

import { resource } from "../api.js";
import { send } from "../commands.js";
import { h } from "../dom.js";
import { GAMES } from "../games/index.js";
import { state } from "../state.js";
import { nameOf, t, word } from "../words.js";
import { inviteGuest } from "./admission.js";
import { closeDialog, confirm, openDialog } from "./dialog.js";
import { cameraPicture } from "./pictures.js";
import { leaveSeat, takeSeat } from "./seats.js";
import { badge, button, chip, field, form } from "./widgets.js";

export function showRules(game) {
  openDialog(word(game), () => [
    h("div.rule-picture", GAMES[game].art()),
    h(
      "ol.rules",
      t(GAMES[game].rules)
        .trim()
        .split("\n")
        .map((rule) => h("li", rule)),
    ),
  ]);
}

/** The people who played before, but for these names. */
export function peopleChips(taken, pick) {
  const { match } = state.view;
  const people = resource("/people", JSON.stringify([match?.id, match?.players])).data?.people ?? [];
  const free = people.filter(({ name }) => !taken.some((other) => other?.toLowerCase() === name.toLowerCase()));
  return (
    free.length > 0 &&
    h(
      "div.chips.people",
      free.map(({ name }) => button(name, () => pick(name), "chip", { key: name })),
    )
  );
}

export function nameSeat(match, seat) {
  const name = async (text) =>
    (await send({ do: "name", player: seat, name: text }, { id: match.id })) && closeDialog();
  const input = h("input", {
    name: "text",
    value: match.players[seat].name,
    maxlength: 40,
    required: true,
    autocomplete: "off",
  });
  openDialog(t("page_who_sits", { number: seat + 1 }), () => [
    peopleChips(
      match.players.map((player) => player.name),
      name,
    ),
    form(({ text }) => name(text), field(t("page_name"), input), h("button.primary", t("page_ok"))),
  ]);
}

export function showMenu() {
  openDialog(t("page_more"), () => {
    const { match, you, camera } = state.view;
    if (!match) return null;
    const confirmed = (question, yes, command) => async () =>
      (await confirm(question, yes)) && send(command, { id: match.id });
    const playerRow = (_, seat) => {
      const player = nameOf(match, seat);
      const resign = confirmed(t("page_resign_sure", { player }), t("page_resign"), { do: "resign", player: seat });
      return h(
        "div.stack.tight",
        { role: "group", "aria-label": player },
        h("div.row", badge(seat), h("strong", player)),
        h(
          "div.chips",
          button(t("page_name"), () => nameSeat(match, seat), "chip"),
          chip(t("page_my_seat"), you.seat === seat, () =>
            you.seat === seat ? leaveSeat(match) : takeSeat(match, seat, GAMES[match.game].secret),
          ),
          !match.over && !match.resigned.includes(seat) && button(t("page_resign"), resign, "chip"),
        ),
      );
    };
    return [
      match.players.map(playerRow),
      you.seat !== null && button(t("page_leave_seat"), () => leaveSeat(match)),
      camera.visible && button(t("page_camera"), () => openDialog(t("page_camera"), () => cameraPicture(state.view))),
      button(t("page_invite"), inviteGuest),
      !match.over &&
        button(t("page_abandon"), confirmed(t("page_abandon_sure"), t("page_abandon"), { do: "abandon" }), "danger"),
    ];
  });
}
