// Puts the referee's messages, and the page's own, into words.

import { state } from "./state.js";

// The syntax is that of referee/texts/words.py.
const PLACEHOLDER = /\{(\w+)(?:(:word)|\|([^{}|]*)\|([^{}|]*))?\}/g;
const MOST_NAMED_WINNERS = 4; // more would not fit a heading, and the sheet marks them all
let texts = {};

export function useTexts(language, given) {
  texts = given;
  document.documentElement.lang = language;
}

export function t(code, values = {}) {
  if (!Object.hasOwn(texts, code)) {
    console.error(`No text for ${code}`);
    return code;
  }
  const twins = (state.view?.lacks ?? []).map((thing) => texts[`${code}_without_${thing}`]);
  return (twins.find(Boolean) ?? texts[code]).replace(PLACEHOLDER, (_, name, translate, one, many) =>
    one === undefined ? spell(values[name], translate) : counted(values[name], one, many),
  );
}

function counted(value, one, many) {
  const count = Array.isArray(value) ? value.length : value;
  return (Math.abs(count) === 1 ? one : many).replaceAll("#", signed(count));
}

export const hasPanel = () => !state.view.lacks.includes("panel");

export const words = (message) => t(message.code, message.values);
export const word = (value) => texts[`word_${value}`] ?? String(value);
export const nameOf = (match, seat) => match.players[seat].name ?? t("player_number", { number: seat + 1 });
// The built-in editions are stored under their English name.
export const editionName = ({ name }) => (name === "Practice kit" ? t("page_kit") : name);
export const titleOf = (match) => match.options.title ?? word(match.game);
export const decimalSign = () => (document.documentElement.lang === "de" ? "," : ".");
export const signed = (number) => String(number).replace("-", "−").replace(".", decimalSign());

export function dateOf(match) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  return new Date(match.played_at * 1000).toLocaleString(document.documentElement.lang, style);
}

export function outcomeOf(match) {
  const names = match.winners.map((seat) => nameOf(match, seat));
  if (!match.over) return t("page_unfinished");
  if (match.abandoned) return t("abandoned");
  if (names.length > 1 && winningTeam(match)) return t("wins", { player: winningTeam(match) });
  if (names.length > 1 && allWonTogether(match)) return t("page_pad_all_win");
  if (names.length > MOST_NAMED_WINNERS) return t("page_pad_many_win", { count: names.length });
  if (names.length > 1) return t("win_shared", { players: names });
  if (names.length) return t("wins", { player: names[0] });
  return match.game === "pad" ? t("pad_nobody_wins") : t("drawn");
}

function winningTeam({ options: { teams }, winners }) {
  const team = teams?.[winners[0]];
  return team && teams.every((own, seat) => (own === team) === winners.includes(seat)) && team;
}

const allWonTogether = ({ options, players, winners }) => options.cooperative && winners.length === players.length;

function spell(value, translate) {
  if (Array.isArray(value)) return value.map((one) => spell(one, translate)).join(", ");
  if (value?.code) return words(value);
  if (typeof value === "number" && !Number.isInteger(value)) return signed(value);
  return translate ? word(value) : String(value);
}
