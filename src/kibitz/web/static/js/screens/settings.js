// This phone's preferences, who may play, and backups.

import { attempt, requireSize, resource, tell } from "../api.js";
import { asOwner } from "../commands.js";
import { h } from "../dom.js";
import { doorCard, inviteGuest, showPrintedCode } from "../parts/admission.js";
import { askText, confirm } from "../parts/dialog.js";
import { importCard } from "../parts/import.js";
import { cameraPicture } from "../parts/pictures.js";
import { button, download, filePicker, link, section, select, toggle } from "../parts/widgets.js";
import { speech, toggleSpeech } from "../speech.js";
import { prefer, preferences } from "../state.js";
import { hasPanel, t } from "../words.js";

const MAX_BACKUP_MB = 1000;
const LANGUAGES = [
  ["en", "English"],
  ["de", "Deutsch"],
];

export function settingsScreen(view) {
  const themes = [
    ["auto", t("page_theme_auto")],
    ["light", t("page_theme_light")],
    ["dark", t("page_theme_dark")],
  ];
  return [
    h("h1", t("page_tab_settings")),
    section(
      t("page_this_phone"),
      select(t("page_language"), LANGUAGES, preferences.language, (language) => prefer({ language })),
      select(t("page_theme"), themes, preferences.theme, (theme) => prefer({ theme })),
      speech.possible && toggle(t("page_speech"), speech.on, toggleSpeech),
      link(t("page_television"), "#/tv"),
    ),
    doorCard(view),
    view.you.admitted && [
      access(),
      hasPanel() &&
        section(t("page_panel"), download(t("page_panel_cards"), `/panel.pdf?language=${preferences.language}`)),
      backups(view),
      importCard(),
      view.camera.present && section(t("page_camera"), cameraPicture(view)),
    ],
  ];
}

function access() {
  const hasPin = resource("/settings").data?.has_pin;
  const changeSettings = async (values, done) => {
    const answer = await asOwner("PATCH", "/settings", values);
    if (answer?.invite) showPrintedCode(answer.invite, done);
    else if (answer) tell(done);
  };
  const printCode = async () => {
    const invite = await asOwner("GET", "/invite/printed");
    if (invite) showPrintedCode(invite);
  };
  const setPin = async () => {
    const pin = await askText(t("page_new_pin"), { pin: true });
    const again = pin && (await askText(t("page_pin_again"), { pin: true }));
    if (again === pin && pin) changeSettings({ pin }, t("page_pin_set"));
    else if (again) tell(t("page_pins_differ"), "bad");
  };
  const shutOut = (values, label, done) => async () =>
    (await confirm(t("page_shut_out_sure"), label)) && changeSettings(values, done);
  return section(
    t("page_who_may"),
    button(t("page_invite"), inviteGuest, "primary"),
    button(t("page_print_code"), printCode),
    button(t("page_end_evening"), shutOut({ end_evening: true }, t("page_end_evening"), t("page_evening_ended"))),
    button(t("page_new_code"), shutOut({ new_invite: true }, t("page_new_code"), t("page_new_code_about"))),
    h("p.muted", t("page_pin_about")),
    h(
      "div.choices",
      button(hasPin ? t("page_change_pin") : t("page_set_pin"), setPin),
      hasPin && button(t("page_remove_pin"), () => changeSettings({ pin: null }, t("page_pin_removed"))),
    ),
    hasPin && h("p.muted", t("page_pin_forgotten")),
  );
}

function backups(view) {
  const restore = (file) =>
    attempt(async () => {
      const added = await asOwner("POST", "/restore", requireSize(file, MAX_BACKUP_MB));
      if (added) tell(t("page_restored", added));
    });
  return section(
    t("page_backup"),
    h("p.muted", t("page_backup_about")),
    view.camera.secret ? h("p", t("secret_until_end")) : download(t("page_back_up"), "/backup.zip"),
    filePicker(t("page_restore"), ".zip,application/zip", restore),
  );
}
