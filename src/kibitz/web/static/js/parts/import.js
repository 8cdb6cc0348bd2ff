// @ts-check
// "Bring a history along": sends a BG Stats export or a CSV file, and shows what became of its plays.

import { attempt, requireSize } from "../api.js";
import { asOwner } from "../commands.js";
import { h } from "../dom.js";
import { change } from "../state.js";
import { t, words } from "../words.js";
import { openDialog } from "./dialog.js";
import { filePicker, link, section } from "./widgets.js";

/** @typedef {{added: number, known: number, left_out: object[], changed: object[]}} Report */

const MAX_IMPORT_MB = 50;
const MOST_LISTED = 500;
const upload = { busy: false };

export function importCard() {
  return section(
    t("page_import"),
    h("p.muted", t("page_import_about")),
    // Phones grey out a file whose type they do not know, so the picker takes any.
    upload.busy ? h("p", { role: "status" }, t("page_importing")) : filePicker(t("page_import_file"), null, send),
  );
}

/** @param {File} file */
function send(file) {
  return attempt(async () => {
    requireSize(file, MAX_IMPORT_MB);
    change(upload, { busy: true });
    const report = await asOwner("POST", "/import", file).finally(() => change(upload, { busy: false }));
    if (report) showReport(report);
  });
}

/** @param {Report} report */
function showReport({ added, known, left_out, changed }) {
  openDialog(t("import_done", { added, known, left_out: left_out.length }), () => [
    link(t("page_import_see"), "#/history", "primary"),
    listed(t("import_left_out"), left_out),
    listed(t("import_changed"), changed),
  ]);
}

/**
 * @param {string} heading
 * @param {object[]} messages
 */
function listed(heading, messages) {
  const items = messages.slice(0, MOST_LISTED).map((message) => h("li", words(message)));
  return (
    messages.length > 0 && [
      h("h3", heading),
      h("ul", items),
      messages.length > MOST_LISTED && h("p.muted", t("page_import_more", { count: messages.length - MOST_LISTED })),
    ]
  );
}
