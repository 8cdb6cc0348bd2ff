// Setting a match up: who plays, where, and with which box.

import { resource } from "../api.js";
import { send } from "../commands.js";
import { h } from "../dom.js";
import { GAMES } from "../games/index.js";
import { icon } from "../parts/icons.js";
import { peopleChips, showRules } from "../parts/menus.js";
import { cameraPicture } from "../parts/pictures.js";
import { badge, button, field, iconButton, section, select, swatch, toggle } from "../parts/widgets.js";
import { PHOTO_GAMES } from "../photos/games.js";
import { change, go, redraw, scratch } from "../state.js";
import { t, word } from "../words.js";

const BUTTONS = [1, 2, 3, 4];
const CHAIRS = { 1: [0.5, 0.87], 2: [0.15, 0.5], 3: [0.5, 0.13], 4: [0.85, 0.5] }; // as shares of the camera's picture

const draftFor = scratch((game) => ({
  players: [
    { name: "", button: 1 },
    { name: "", button: 2 },
  ],
  options: { ...GAMES[game].defaults },
  edition: null,
  camera: true,
  placing: 0,
  joined: "",
}));

export function startForm(view) {
  const [game, draft] = [GAMES[view.chosen], draftFor(view.chosen)];
  if (game.taught) followPanel(draft, view.joined, view.seats);
  const editions = (resource("/editions").data?.editions ?? []).filter((one) => one.game === view.chosen);
  const edition = editions.find((one) => one.id === draft.edition) ?? editions[0];
  const filmed = Boolean(view.camera.present && edition && draft.camera);
  const enoughTokens = !edition?.facts.tokens || Object.keys(edition.facts.tokens).length >= draft.players.length;
  const seen = filmed || Boolean(edition && PHOTO_GAMES[view.chosen] && enoughTokens);
  const tokens = seen ? edition.facts.tokens : undefined;
  const start = () => send(startCommand(view.chosen, draft, edition, filmed, tokens, seen)).then(() => scrollTo(0, 0));
  return [
    h(
      "div.row.spread",
      iconButton("west", t("page_back"), () => send({ do: "choose", game: null })),
      h("h1", word(view.chosen)),
      iconButton("rules", t("page_rules"), () => showRules(view.chosen)),
    ),
    section(t("page_who_plays"), players(draft, game, tokens, view.seats)),
    game.options &&
      section(
        t("page_options"),
        game.options(draft.options, (values) => change(draft.options, values), seen),
      ),
    game.taught &&
      (view.camera.present || edition) &&
      section(t("page_table"), box(view, draft, editions, edition), filmed && seating(view, draft, game, edition)),
    button(t("page_start"), start, "primary big start"),
  ];
}

/** Those who have pressed their buttons take the places of the players who have no name yet. */
function followPanel(draft, joined, [least, most]) {
  if (draft.joined === String(joined)) return;
  draft.joined = String(joined);
  const players = draft.players.filter(({ name, button }) => name.trim() || joined.includes(button));
  const seat = (button) => players.some((player) => player.button === button) || players.push({ name: "", button });
  for (const button of joined) if (players.length < most) seat(button);
  for (const button of BUTTONS) if (players.length < least) seat(button);
  draft.players = players.sort((one, other) => one.button - other.button);
  draft.placing = 0;
}

function startCommand(game, draft, edition, filmed, tokens, seen) {
  // Play goes clockwise, as the buttons do, from the player who was named first.
  const turn = ({ button }) => (button - draft.players[0].button + BUTTONS.length) % BUTTONS.length;
  const seated = GAMES[game].taught ? [...draft.players].sort((one, other) => turn(one) - turn(other)) : draft.players;
  const players = seated.map((player) => ({
    name: player.name.trim() || null,
    button: player.button,
    token: tokens && tokenOf(player, draft, tokens),
    place: filmed ? player.place : null,
  }));
  const boxed = seen || GAMES[game].needsBox;
  return { do: "start", game, players, options: draft.options, edition: boxed ? edition?.id : null, camera: filmed };
}

function tokenOf(player, draft, tokens) {
  const free = Object.keys(tokens).filter((token) => draft.players.every((other) => other.token !== token));
  const lacking = draft.players.filter((other) => !Object.hasOwn(tokens, other.token));
  return lacking.includes(player) ? free[lacking.indexOf(player)] : player.token;
}

function players(draft, game, tokens, [least, most]) {
  const add = (name = "") => {
    draft.players.push({ name, button: BUTTONS.find((one) => draft.players.every((player) => player.button !== one)) });
    redraw();
  };
  const pick = (name) => {
    const unnamed = draft.players.find((player) => !player.name.trim());
    if (unnamed) change(unnamed, { name });
    else if (draft.players.length < most) add(name);
  };
  const remove = (player) => () =>
    change(draft, { players: draft.players.filter((other) => other !== player), placing: 0 });
  const row = (player, seat) => {
    const label = t("player_number", { number: seat + 1 });
    const placeholder = game.seatName?.(seat) ?? label;
    const input = h("input", {
      value: player.name,
      placeholder,
      maxlength: 40,
      autocomplete: "off",
      oninput: (event) => change(player, { name: event.target.value }),
    });
    return h(
      "div.player",
      h(
        "div.row",
        badge(seat),
        field(label, input, "unseen"),
        draft.players.length > least && iconButton("close", t("page_remove", { what: label }), remove(player)),
      ),
      game.taught &&
        h("div.row.details", buttonChoice(player, draft, label), tokens && tokenChoice(player, draft, tokens, label)),
    );
  };
  return [
    draft.players.map(row),
    peopleChips(
      draft.players.map((player) => player.name.trim()),
      pick,
    ),
    draft.players.length < most && button([icon("plus"), t("page_add_player")], () => add()),
    h("p.muted", t("page_names_later")),
  ];
}

/** Whoever had the chosen button or token gets this player's old one. */
function trade(draft, player, key, wanted) {
  const other = draft.players.find((one) => one[key] === wanted);
  if (other) other[key] = player[key];
  change(player, { [key]: wanted });
}

function buttonChoice(player, draft, label) {
  const options = BUTTONS.map((number) => [number, t("page_button", { number })]);
  return select(
    t("page_button_of", { player: label }),
    options,
    player.button,
    (number) => trade(draft, player, "button", number),
    "unseen",
  );
}

function tokenChoice(player, draft, tokens, label) {
  const own = tokenOf(player, draft, tokens);
  const choose = (token) => {
    const all = draft.players.map((one) => tokenOf(one, draft, tokens));
    draft.players.forEach((one, seat) => (one.token = all[seat]));
    trade(draft, player, "token", token);
  };
  const options = Object.keys(tokens).map((token) => [token, word(token)]);
  return [select(t("page_token_of", { player: label }), options, own, choose, "unseen"), swatch(tokens[own])];
}

function box(view, draft, editions, edition) {
  const options = editions.map(({ id, name }) => [id, name]);
  return [
    edition && select(t("page_edition"), options, edition.id, (id) => change(draft, { edition: id })),
    edition && view.camera.present && toggle(t("page_use_camera"), draft.camera, (camera) => change(draft, { camera })),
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
  const place = (event) => {
    const frame = event.currentTarget.getBoundingClientRect();
    const at = [
      ((event.clientX - frame.left) / frame.width) * width,
      ((event.clientY - frame.top) / frame.height) * height,
    ];
    draft.players[draft.placing].place = at.map(Math.round);
    change(draft, { placing: (draft.placing + 1) % draft.players.length });
  };
  const placing = draft.players[draft.placing].name || t("player_number", { number: draft.placing + 1 });
  return [
    h("div.seating", { onclick: game.hasPlaces && place }, picture, draft.players.map(marker)),
    game.hasPlaces && h("p.muted", t("page_tap_place", { player: placing })),
  ];
}
