// Setting a match up: who plays, where, and with which box.

import { resource } from "../api.js";
import { send } from "../commands.js";
import { h } from "../dom.js";
import { GAMES } from "../games/index.js";
import { backToTop } from "../parts/fit.js";
import { icon } from "../parts/icons.js";
import { peopleChips, showRules } from "../parts/menus.js";
import { cameraPicture } from "../parts/pictures.js";
import { seatColours, sideColours } from "../parts/seat-colours.js";
import { badge, button, chip, field, iconButton, section, select, swatch, toggle } from "../parts/widgets.js";
import { PHOTO_GAMES } from "../photos/games.js";
import { changeForm, formOf } from "../setup-form.js";
import { change, go, scratch } from "../state.js";
import { editionName, hasPanel, t, word } from "../words.js";

const BUTTONS = [1, 2, 3, 4];
const CHAIRS = { 1: [0.5, 0.87], 2: [0.15, 0.5], 3: [0.5, 0.13], 4: [0.85, 0.5] }; // as shares of the camera's picture

const placing = scratch(() => ({ taps: 0 }));

export function startForm(view) {
  const game = GAMES[view.chosen];
  const form = formOf(view);
  const draft = { ...form, options: { ...game.defaults, ...form.options }, set: (to) => changeForm(view.chosen, to) };
  const editions = (resource("/editions").data?.editions ?? []).filter((one) => one.game === view.chosen);
  const edition = editions.find((one) => one.id === draft.edition) ?? editions[0];
  const filmed = Boolean(view.camera.present && edition && draft.camera);
  const enoughTokens = !edition?.facts.tokens || Object.keys(edition.facts.tokens).length >= draft.players.length;
  const seen = filmed || Boolean(edition && PHOTO_GAMES[view.chosen] && enoughTokens);
  const tokens = seen ? edition.facts.tokens : undefined;
  const start = () => send(startCommand(view.chosen, draft, edition, filmed, tokens, seen)).then(() => scrollTo(0, 0));
  return [
    game.hasSides && sideColours(),
    game.hasTokens && seatColours(draft.players.map((player) => tokens?.[tokenOf(player, draft, tokens)])),
    h(
      "div.row.spread",
      iconButton("west", t("page_back"), () => send({ do: "choose", game: null })),
      h("h1", word(view.chosen), backToTop(view.chosen)),
      iconButton("rules", t("page_rules"), () => showRules(view.chosen)),
    ),
    section(t("page_who_plays"), players(draft, game, tokens, view.seats, hasPanel() || filmed)),
    game.options &&
      section(
        t("page_options"),
        game.options(draft.options, (options) => draft.set({ options }), seen),
      ),
    game.taught &&
      (view.camera.present || edition) &&
      section(t("page_table"), box(view, draft, editions, edition), filmed && seating(view, draft, game, edition)),
    button(t("page_start"), start, "primary big start"),
  ];
}

function startCommand(game, draft, edition, filmed, tokens, seen) {
  const players = draft.players.map((player) => ({
    name: player.name.trim() || null,
    button: BUTTONS.includes(player.button) ? player.button : null,
    token: tokens && tokenOf(player, draft, tokens),
    place: filmed ? player.place : null,
  }));
  const boxed = seen || GAMES[game].needsBox;
  return { do: "start", game, players, options: draft.options, edition: boxed ? edition?.id : null, camera: filmed };
}

/** Tokens that nobody chose go by the buttons, so that they stay with their players whoever starts. */
function tokenOf(player, draft, tokens) {
  const free = Object.keys(tokens).filter((token) => draft.players.every((other) => other.token !== token));
  const lacking = draft.players.filter((other) => !Object.hasOwn(tokens, other.token));
  lacking.sort((one, other) => one.button - other.button);
  return lacking.includes(player) ? free[lacking.indexOf(player)] : player.token;
}

const setPlayer = (draft, button, values) => draft.set({ players: { [button]: values } });

function players(draft, game, tokens, [least, most], seated) {
  const add = (name = "") => {
    let free = 1;
    while (draft.players.some((player) => player.button === free)) free += 1;
    setPlayer(draft, free, { name, token: null, place: null });
  };
  const pick = (name) => {
    const unnamed = draft.players.find((player) => !player.name.trim());
    if (unnamed) setPlayer(draft, unnamed.button, { name });
    else if (draft.players.length < most) add(name);
  };
  const row = (player, seat) => {
    const label = t("player_number", { number: seat + 1 });
    const placeholder = game.seatName?.(seat) ?? label;
    const input = h("input", {
      value: player.name,
      placeholder,
      maxlength: 40,
      autocomplete: "off",
      oninput: (event) => setPlayer(draft, player.button, { name: event.target.value }),
    });
    const starts = chip(t("page_starts"), seat === 0, () => draft.set({ first: player.button }), {
      "aria-label": t("page_player_starts", { player: player.name.trim() || label }),
    });
    return h(
      "div.player",
      h(
        "div.row",
        badge(seat),
        field(label, input, "unseen"),
        draft.players.length > least &&
          iconButton("close", t("page_remove", { what: label }), () => setPlayer(draft, player.button, null)),
      ),
      game.taught &&
        h(
          "div.row.details",
          starts,
          seated && buttonChoice(player, draft, label),
          tokens && tokenChoice(player, draft, tokens, label),
        ),
    );
  };
  return [
    game.oldestStarts && h("p", t("page_oldest_starts")),
    draft.players.map(row),
    peopleChips(
      draft.players.map((player) => player.name.trim()),
      pick,
    ),
    draft.players.length < most && button([icon("plus"), t("page_add_player")], () => add()),
    h("p.muted", t("page_names_later")),
  ];
}

/** Whoever had the chosen button gets this player's old one. */
function buttonChoice(player, draft, label) {
  const options = BUTTONS.map((number) => [number, t("page_button", { number })]);
  const entered = ({ name, token = null, place = null }) => ({ name, token, place });
  const choose = (wanted) => {
    const other = draft.players.find((one) => one.button === wanted);
    const first = draft.players[0];
    draft.set({
      players: { [player.button]: other ? entered(other) : null, [wanted]: entered(player) },
      first: first === player ? wanted : first === other ? player.button : first.button,
    });
  };
  return select(t("page_button_of", { player: label }), options, player.button, choose, "unseen");
}

/** Whoever had the chosen token gets this player's old one. */
function tokenChoice(player, draft, tokens, label) {
  const own = tokenOf(player, draft, tokens);
  const choose = (wanted) => {
    const traded = (token) => (token === own ? wanted : token === wanted ? own : token);
    const all = draft.players.map((one) => [one.button, { token: traded(tokenOf(one, draft, tokens)) }]);
    draft.set({ players: Object.fromEntries(all) });
  };
  const options = Object.keys(tokens).map((token) => [token, word(token)]);
  return select(t("page_token_of", { player: label }), options, own, choose, "unseen");
}

function box(view, draft, editions, edition) {
  const options = editions.map((one) => [one.id, editionName(one)]);
  return [
    edition && select(t("page_edition"), options, edition.id, (id) => draft.set({ edition: id })),
    edition && view.camera.present && toggle(t("page_use_camera"), draft.camera, (camera) => draft.set({ camera })),
    // While Mirror, Mirror is chosen the camera is hidden, from the wizard too.
    button(t("page_teach_own_box"), async () => (await send({ do: "choose", game: null })) && go("/editions")),
  ];
}

function seating(view, draft, game, edition) {
  const picture = cameraPicture(view);
  if (!view.camera.visible || !view.camera.size) return picture;
  const [width, height] = view.camera.size;
  const marker = (player, seat) => {
    const [x, y] = player.place ? [player.place[0] / width, player.place[1] / height] : CHAIRS[player.button];
    const { tokens } = edition.facts;
    const style = { left: `${100 * x}%`, top: `${100 * y}%` };
    return h(
      "span.marker",
      { style },
      badge(seat),
      player.name,
      tokens && swatch(tokens[tokenOf(player, draft, tokens)]),
    );
  };
  const own = placing(view.chosen);
  const seat = own.taps % draft.players.length;
  const place = (event) => {
    const frame = event.currentTarget.getBoundingClientRect();
    const at = [
      ((event.clientX - frame.left) / frame.width) * width,
      ((event.clientY - frame.top) / frame.height) * height,
    ];
    setPlayer(draft, draft.players[seat].button, { place: at.map(Math.round) });
    change(own, { taps: own.taps + 1 });
  };
  const player = draft.players[seat].name || t("player_number", { number: seat + 1 });
  return [
    h("div.seating", { onclick: game.hasPlaces && place }, picture, draft.players.map(marker)),
    game.hasPlaces && h("p.muted", t("page_tap_place", { player })),
  ];
}
