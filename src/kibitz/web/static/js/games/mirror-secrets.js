// What only a player's own phone shows: their seals, and their notes on the opponent's pieces.

import { send, sending } from "../commands.js";
import { h } from "../dom.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { leaveSeat, takeOver } from "../parts/seats.js";
import { badge, button, chip, field, form, section, toggle } from "../parts/widgets.js";
import { change, prefer, preferences } from "../state.js";
import { nameOf, t, word } from "../words.js";
import { SEALS, board, seal } from "./mirror-board.js";

const MAX_NOTE_LENGTH = 60;
const INITIALS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];

/** The seals and the note to draw on a piece. A seal that an attack has shown is known to all. */
export function knownOf({ you }, piece) {
  const own = preferences.hidesSecrets ? null : you.private;
  const note = own?.notes[piece.id];
  const certain = piece.seal ?? own?.seals[piece.id];
  const seals = certain ? [certain] : (note?.seals ?? []);
  return { seals, note: note?.text, called: note?.name, marks: [!certain && "guessed"] };
}

export function secretsCard(view, options) {
  const { match, you } = view;
  if (you.seat === null) {
    const sit = (player, seat) =>
      player.has_phone
        ? button(t("page_take_over", { player: nameOf(match, seat) }), () => takeOver(match, seat))
        : button(
            [badge(seat), t("page_i_am", { player: nameOf(match, seat) })],
            sending({ do: "sit", player: seat }, match),
          );
    return section(t("page_private"), h("p.muted", t("page_private_about")), h("div.choices", match.players.map(sit)));
  }
  const { registered, moves, attack } = match.sheet;
  const fixed = registered[you.seat] && (attack || moves.some((move) => "captured" in move));
  const withheld = registered[you.seat] && Object.keys(you.private.seals).length === 0;
  const notes = Object.entries(match.sheet.pieces)
    .map(([square, piece]) => ({ square, ...knownOf(view, piece) }))
    .filter(({ note, called }) => note || called)
    .sort((one, other) => (one.called ?? "").localeCompare(other.called ?? ""));
  return section(
    t("page_private"),
    toggle(t("page_show_secrets"), !preferences.hidesSecrets, (open) => prefer({ hidesSecrets: !open })),
    withheld && h("p", t("seals_of_another_phone")),
    !fixed && !withheld && button(t("page_register_seals"), () => register(view, options)),
    h("p.muted", t("page_notes_about")),
    notes.map(({ square, called, note, seals }) =>
      h("p.note", h("strong", called ? `${called} (${square})` : square), " ", seals.map(seal), " ", note),
    ),
    button(t("page_leave_seat"), () => leaveSeat(match)),
  );
}

function register({ match, you }, options) {
  const own = Object.entries(match.sheet.pieces).filter(([, piece]) => piece.side === you.seat);
  const draft = { brush: "red" };
  const seals = Object.fromEntries(own.map(([square, piece]) => [square, you.private.seals[piece.id]]));
  const look = (square) =>
    square in seals
      ? { seals: [seals[square]].filter(Boolean), tap: () => change(seals, { [square]: draft.brush }) }
      : {};
  const count = (colour) => Object.values(seals).filter((one) => one === colour).length;
  const brush = (colour) =>
    chip([seal(colour), `${word(colour)} (${count(colour)})`], draft.brush === colour, () =>
      change(draft, { brush: colour }),
    );
  const save = async () => (await send({ do: "seals", player: you.seat, seals }, match)) && closeDialog();
  openDialog(t("page_register_seals"), () => [
    h("p", t("page_register_about")),
    h("div.chips", SEALS.map(brush)),
    board(match.sheet.board, look, options),
    button(t("page_save"), save, "primary", { disabled: count(undefined) > 0 }),
  ]);
}

export function editNote({ match, you }, square) {
  const piece = match.sheet.pieces[square];
  const draft = { seals: [], text: "", name: "", ...you.private.notes[piece.id] };
  const flip = (colour) =>
    change(draft, { seals: SEALS.filter((one) => draft.seals.includes(one) !== (one === colour)) });
  const save = async ({ text }) => {
    const name = draft.name.trim();
    const note = { do: "note", player: you.seat, piece: piece.id, seals: draft.seals, text, name: name || null };
    if (!(await send(note, match))) return;
    if (name.length > 1) prefer({ courtiers: { ...preferences.courtiers, [name[0].toUpperCase()]: name } });
    closeDialog();
  };
  // The courtiers' names are alphabetical, so a letter is enough. A name that was typed once takes its letter's place.
  const others = Object.entries(you.private.notes).flatMap(([id, { name }]) => (id !== piece.id && name) || []);
  const offer = (letter) => {
    const name = preferences.courtiers?.[letter] ?? letter;
    const isTaken = others.includes(name);
    const choose = () => change(draft, { name: draft.name === name ? "" : name });
    return chip(letter, draft.name === name, choose, { disabled: isTaken, "aria-label": name });
  };
  const input = (name, oninput) =>
    h("input", { name, value: draft[name], maxlength: MAX_NOTE_LENGTH, autocomplete: "off", oninput });
  openDialog(t("page_note_on", { kind: piece.kind, square }), () => [
    h("p", piece.seal ? t("page_seal_was_shown", piece) : t("page_could_be")),
    !piece.seal &&
      h(
        "div.choices.small",
        SEALS.map((colour) => chip([seal(colour), word(colour)], draft.seals.includes(colour), () => flip(colour))),
      ),
    form(
      save,
      h("div.initials", { role: "group", "aria-label": t("page_courtier_initial") }, INITIALS.map(offer)),
      h(
        "div.row",
        field(
          t("page_courtier_name"),
          input("name", (event) => change(draft, { name: event.target.value })),
        ),
        field(t("page_note"), input("text")),
      ),
      h("button.primary", t("page_save")),
    ),
  ]);
}
