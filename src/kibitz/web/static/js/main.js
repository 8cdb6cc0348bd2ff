// Starts the page, and draws the screen that the address names inside the frame that all share.

import { attempt, dismissRefusal, request } from "./api.js";
import { stayAwake } from "./awake.js";
import { boxScreen } from "./cards/box.js";
import { galleryScreen } from "./cards/gallery.js";
import { h, patch } from "./dom.js";
import { personScreen } from "./history/person.js";
import { titleScreen } from "./history/title.js";
import { GAMES } from "./games/index.js";
import { connect, requestView } from "./live.js";
import { padsScreen } from "./pad/list.js";
import { padScreen } from "./pad/screen.js";
import { moment } from "./moments/moment.js";
import { awaitFirstTap, toggleSounds } from "./moments/signals.js";
import { closeDialog, dialog } from "./parts/dialog.js";
import { icon } from "./parts/icons.js";
import { followAttention, notices, warnings } from "./parts/notices.js";
import { sideColours, tokenColours } from "./parts/seat-colours.js";
import { checkScreen } from "./photos/check.js";
import { editionsScreen } from "./screens/editions.js";
import { historyScreen } from "./screens/history.js";
import { matchScreen } from "./screens/match.js";
import { settingsScreen } from "./screens/settings.js";
import { showsMatch, tableScreen } from "./screens/table.js";
import { televisionScreen } from "./screens/television.js";
import { speech, toggleSpeech } from "./speech.js";
import { drawWith, loadPreferences, preferences, redraw, state } from "./state.js";
import { trialScreen } from "./teach/trial.js";
import { wizardScreen } from "./teach/wizard.js";
import { t, useTexts } from "./words.js";

const TEXTS_AGAIN_MS = 2000;
const DARK = matchMedia("(prefers-color-scheme: dark)");
const TABS = {
  table: "page_tab_table",
  pads: "page_tab_pads",
  history: "page_tab_history",
  editions: "page_tab_editions",
  settings: "page_tab_settings",
};
const SCREENS = new Map([
  ["table", [tableScreen, "table"]],
  ["tv", [televisionScreen, null]],
  ["check", [checkScreen, "table"]],
  ["pads", [padsScreen, "pads"]],
  ["pad", [padScreen, "pads"]],
  ["history", [historyScreen, "history"]],
  ["match", [matchScreen, "history"]],
  ["person", [personScreen, "history"]],
  ["title", [titleScreen, "history"]],
  ["editions", [editionsScreen, "editions"]],
  ["teach", [wizardScreen, "editions"]],
  ["trial", [trialScreen, "editions"]],
  ["box", [boxScreen, "editions"]],
  ["cards", [galleryScreen, "editions"]],
  ["settings", [settingsScreen, "settings"]],
]);

let language = null;

function draw() {
  const { theme } = preferences;
  document.documentElement.dataset.theme = theme !== "auto" ? theme : DARK.matches ? "dark" : "light";
  if (language !== preferences.language) loadTexts();
  if (!state.view) return;
  const [name, ...steps] = location.hash.match(/[\w-]+/g) ?? [];
  const [screen, tab] = SCREENS.get(name) ?? SCREENS.get("table");
  const atTable = [tableScreen, televisionScreen].includes(screen); // these make room for the warnings themselves
  const { match } = state.view;
  const game = atTable && showsMatch(state.view) && GAMES[match.game];
  const colours = game && [game.hasTokens && tokenColours(match), game.hasSides && sideColours()];
  const content = [colours, !atTable && warnings(state.view), screen(state.view, ...steps)];
  patch(document.getElementById("app"), [
    header(tab),
    h("main", { key: location.hash, class: !tab && "television" }, content),
    moment(state.view, atTable),
    (!tab || (match && !match.over)) && stayAwake(),
    !state.dialog && notices(),
    dialog(),
  ]);
}

function header(current) {
  const link = ([tab, label]) =>
    h("a", { href: `#/${tab}`, "aria-current": tab === current ? "page" : null }, icon(tab), t(label));
  const sounds = { onclick: toggleSounds, "aria-pressed": !preferences.muted, "aria-label": t("page_sounds") };
  const spoken = { onclick: toggleSpeech, "aria-pressed": speech.on, "aria-label": t("page_speech") };
  return h(
    "header",
    h("a.brand", { href: "#/table" }, h("img", { src: "/static/icon.svg", alt: "" }), "kibitz"),
    current && h("nav", Object.entries(TABS).map(link)),
    speech.possible && h("button.round", spoken, icon(speech.on ? "speech" : "speechless")),
    h("button.round", sounds, icon(preferences.muted ? "mute" : "sound")),
  );
}

async function loadTexts() {
  language = preferences.language;
  for (;;) {
    try {
      const wanted = language;
      const texts = await request("GET", `/messages?language=${wanted}&plurals=true`);
      if (wanted === language) useTexts(wanted, texts);
      return redraw();
    } catch {
      await new Promise((resume) => setTimeout(resume, TEXTS_AGAIN_MS));
    }
  }
}

async function redeemInvite() {
  const [, invite, pad] = location.hash.match(/^#invite=([^&]+)(?:&pad=(\w+))?/) ?? [];
  if (!invite) return;
  history.replaceState(null, "", pad ? `#/pad/${pad}` : "#/table");
  await attempt(() => requestView("POST", "/admission", { invite }));
}

loadPreferences();
await loadTexts();
await connect();
await redeemInvite();
if (state.view?.demo && !state.view.you.admitted) await attempt(() => requestView("POST", "/knock"));
followAttention();
awaitFirstTap();
drawWith(draw);
redraw();
DARK.addEventListener("change", redraw);
addEventListener("hashchange", () => {
  redeemInvite();
  closeDialog();
  dismissRefusal();
  scrollTo(0, 0);
});
