// @ts-check
// Where players have coloured tokens, a seat has its token's colour, and never that of another's.

import { resource } from "../api.js";
import { h } from "../dom.js";

const SEATS = 4;
const UNKNOWN = "#5b6470"; // slate, which is no sphere's colour and hardly a token's
const WHITE_TEXT_UP_TO = 0.179; // relative luminance at which black and white text have the same contrast, 4.6 to 1

/**
 * An unseen element. While it is on the page, base.css takes the seats' colours from these variables.
 * @param {(string | undefined)[]} colours by seat, each as #rrggbb
 */
export function seatColours(colours) {
  const { style } = document.documentElement;
  for (let seat = 0; seat < SEATS; seat += 1) {
    const colour = /^#[0-9a-f]{6}$/i.exec(colours[seat] ?? "")?.[0] ?? UNKNOWN;
    style.setProperty(`--token-${seat}`, colour);
    style.setProperty(`--on-token-${seat}`, luminance(colour) > WHITE_TEXT_UP_TO ? "#000" : "#fff");
  }
  return h("span.token-colours", { hidden: true });
}

/**
 * A match by hand names no edition, so the one that was last used stands in for it.
 * @param {{game: string, edition: string | null, players: {token: string | null}[]}} match
 */
export function tokenColours({ game, edition, players }) {
  /** @type {{game: string, hash: string, facts: {tokens?: Record<string, string>}}[]} */
  const editions = resource("/editions").data?.editions ?? [];
  const used = editions.find(({ hash }) => hash === edition) ?? editions.find((one) => one.game === game);
  return seatColours(players.map(({ token }) => (token ? used?.facts.tokens?.[token] : undefined)));
}

/** Likewise where the sides are named after colours, which games.css has. */
export const sideColours = () => h("span.side-colours", { hidden: true });

/**
 * As WCAG defines it.
 * @param {string} colour
 */
function luminance(colour) {
  const [red, green, blue] = [1, 3, 5]
    .map((at) => parseInt(colour.slice(at, at + 2), 16) / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
