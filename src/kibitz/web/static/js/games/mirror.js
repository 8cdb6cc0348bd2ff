// Mirror, Mirror: moves, attacks, the move list and corrections.

import { resource } from "../api.js";
import { asShown, send, sending } from "../commands.js";
import { h } from "../dom.js";
import { closeDialog, confirm, openDialog } from "../parts/dialog.js";
import { backToTop, fit } from "../parts/fit.js";
import { steady } from "../parts/steady.js";
import { badge, button, section, select } from "../parts/widgets.js";
import { change, go, scratch, state } from "../state.js";
import { nameOf, t, word } from "../words.js";
import { SEALS, SIDES, board, legend, piece, positionEditor, seal } from "./mirror-board.js";
import { followPieces } from "./mirror-pieces.js";
import { editNote, knownOf, secretsCard } from "./mirror-secrets.js";

const held = scratch(() => ({ square: null }));

export const mirror = {
  taught: true,
  secret: true,
  needsBox: true,
  hasSides: true,
  rules: "page_rules_mirror",
  art: () => h("span.art.checkered", piece("n"), h("span"), h("span"), piece("L")),
  seatName: (seat) => word(SIDES[seat]),
  remark: (match, seat) => [piece(seat ? "m" : "M"), h("span.spelt", word(SIDES[seat]))],

  picture: (view) => fit(liveBoard(view)),

  play({ match, you, question }) {
    const { attack, moves, turn } = match.sheet;
    if (attack) return you.admitted && !question && attackControls(match);
    // Seats and seals lie below the board, so that is where a player may be when the other has moved.
    return you.seat === turn && moves.length > 0 && backToTop(moves.length);
  },

  extras(view) {
    const { match, you } = view;
    const playing = you.admitted && !match.over;
    const mayGuess = playing && !match.sheet.attack && [null, match.sheet.turn].includes(you.seat);
    return [
      section(null, match.winners.length > 0 && liveBoard(view), legend()),
      playing && match.sheet.attack && settling(match),
      mayGuess && earlyGuess(match),
      playing && secretsCard(view, boardOptions(view)),
    ];
  },

  latest({ sheet: { moves } }, count) {
    const start = Math.max(0, moves.length - count) + 1;
    return moves.length ? h("ol.moves", { start }, moves.slice(-count).map(moveRow)) : h("p.muted", t("page_no_moves"));
  },

  sheet(match, editable) {
    const { moves, attack } = match.sheet;
    const lastAttack = !attack && moves.at(-1)?.guess;
    return [
      moves.length ? h("ol.moves", moves.map(moveRow)) : h("p.muted", t("page_no_moves")),
      editable &&
        h(
          "div.choices.unprinted",
          lastAttack && button(t("page_correct_seal"), () => correctSeal(match)),
          button(t("page_set_position"), () => setPosition(match)),
        ),
    ];
  },

  review(match, entry) {
    const move = match.sheet.moves[entry.about.move - 1];
    return board(move?.board ?? match.options.start, (square) => ({
      marks: [[move?.from, move?.to].includes(square) && "moved"],
    }));
  },
};

function boardOptions({ match, you }) {
  const facts = resource("/editions").data?.editions.find(({ hash }) => hash === match.edition)?.facts;
  return { flipped: you.seat === 1, a1Dark: facts?.a1_dark };
}

function liveBoard(view) {
  const playing = view.you.admitted && !view.match.over;
  return board(view.match.sheet.board, (square) => look(view, square, playing), boardOptions(view));
}

function look(view, square, playing) {
  const { match, you } = view;
  const { pieces, legal, attack, moves } = match.sheet;
  const hand = held(`${match.id} ${match.step}`);
  const reachable = legal[hand.square]?.includes(square);
  const latest = attack ?? moves.at(-1);
  const known = pieces[square] ? knownOf(view, pieces[square]) : { marks: [] };
  const wrong = match.live?.wrong_squares[square];
  const tap = () => {
    if (reachable && playing) move(match, hand.square, square);
    else if (playing && you.private && pieces[square]?.side === 1 - you.seat) editNote(view, square);
    else change(hand, { square: square in legal && square !== hand.square ? square : null });
  };
  const marks = [
    ...known.marks,
    square === hand.square && "held",
    reachable && "reachable",
    [latest?.from, latest?.to].includes(square) && "moved",
    square === attack?.to && "attacked",
    wrong && (wrong === "." ? "to-clear" : "to-fill"),
  ];
  return { ...known, marks, tap: !view.television && tap };
}

async function move(match, from, to) {
  // Under the camera a tap is more often a look at the legal moves than a move.
  if (!match.live || (await confirm(t("page_move_by_hand", { from, to }), t("page_ok"))))
    send({ do: "move", from, to }, match);
}

function sealButtons(onclick, pressed, guard) {
  const one = (colour) =>
    button([seal(colour), word(colour)], onclick(colour), null, {
      "aria-pressed": pressed === undefined ? null : pressed === colour,
      ...guard,
    });
  return h("div.choices.seal-choices", SEALS.map(one));
}

function attackControls(match) {
  const { guess } = match.sheet.attack;
  const command = (colour) => (guess ? { do: "show", seal: colour, of: "defender" } : { do: "guess", seal: colour });
  return h(
    "section",
    { mounted: () => scrollTo(0, 0) },
    h("h2.unseen", guess ? t("page_seal_shown") : t("page_guess")),
    sealButtons((colour) => sending(command(colour), match), undefined, steady("seal", match.id, match.step)),
  );
}

function settling(match) {
  const settle = (captured, label) => button(label, sending({ do: "settle", captured }, match));
  return h(
    "details.card",
    h("summary", t("page_settled")),
    h("div.choices", settle(true, t("page_defender_left")), settle(false, t("page_attacker_left"))),
  );
}

function earlyGuess(match) {
  const guess = (colour) => sending({ do: "guess", seal: colour }, match);
  return h("details.card", h("summary", t("page_guess_early")), sealButtons(guess, match.sheet.early_guess));
}

function moveRow(move) {
  const outcome = "captured" in move && (move.captured ? t("page_defender_left") : t("page_attacker_left"));
  return h(
    "li",
    h(
      "span.row",
      badge(move.player),
      `${word(move.kind)} ${move.from}–${move.to}`,
      move.seal && [seal(move.seal), word(move.seal)],
    ),
    outcome && h("small", outcome),
  );
}

/** Where it needs the other player, the table shows the question. */
async function correct(command, match) {
  if (!(await send(command, match))) return;
  closeDialog();
  if (state.view.waiting.code === "agree_to_change" && location.hash.startsWith("#/match")) go("/table");
}

function correctSeal(match) {
  const shown = asShown(match);
  const show = (colour) => () => correct({ do: "show", seal: colour, of: "defender" }, shown);
  openDialog(t("page_seal_shown"), () => sealButtons(show, match.sheet.moves.at(-1).seal));
}

function setPosition(match) {
  const shown = asShown(match);
  const { board: rows, turn, attack, pieces: standing } = shown.sheet;
  const { pieces, painted } = followPieces(standing);
  const draft = { rows, brush: ".", player: turn ?? 0, painted };
  const players = match.players.map((_, seat) => [seat, nameOf(match, seat)]);
  const unchanged = () =>
    String(draft.rows) === String(rows) &&
    [null, draft.player].includes(turn) &&
    !attack &&
    Object.entries(pieces).every(([square, id]) => standing[square].id === id);
  const save = () =>
    unchanged() ? closeDialog() : correct({ do: "position", rows: draft.rows, player: draft.player, pieces }, shown);
  openDialog(t("page_set_position"), () => [
    positionEditor(draft),
    h("p.muted", t("page_one_piece_at_a_time")),
    select(t("page_to_move"), players, draft.player, (player) => change(draft, { player })),
    button(t("page_save"), save, "primary"),
  ]);
}
