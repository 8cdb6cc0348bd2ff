// @ts-check
// A play's date and its note.

import { send } from "../commands.js";
import { h } from "../dom.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { field, form } from "../parts/widgets.js";
import { t } from "../words.js";

const MAX_NOTE_LENGTH = 2000;
const MINUTE_MS = 60_000;

/**
 * As a `datetime-local` field has it: this phone's time, to the minute.
 * @param {Date} date
 */
const localTime = (date) => new Date(date.getTime() - date.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);

/** @param {import("./pad.js").Pad} pad */
export function describe(pad) {
  const played = localTime(new Date(pad.played_at * 1000));
  // The server's clock may be ahead of this phone's.
  const max = [played, localTime(new Date())].sort()[1];
  /** @param {{date: string, note: string}} typed */
  const save = async ({ date, note }) => {
    // Only what has changed is sent, so that it cannot undo another phone's change to the rest.
    const changes = {
      ...(date !== played && { played_at: new Date(date).getTime() / 1000 }),
      ...(note !== pad.note && { note }),
    };
    if (!Object.keys(changes).length || (await send({ do: "describe", ...changes }, pad))) closeDialog();
  };
  const date = { type: "datetime-local", name: "date", value: played, min: "1970-01-02T00:00", max, required: true };
  openDialog(t("page_pad_describe"), () =>
    form(
      save,
      field(t("page_pad_date"), h("input", date)),
      field(t("page_pad_note"), h("textarea", { name: "note", value: pad.note, rows: 5, maxlength: MAX_NOTE_LENGTH })),
      h("button.primary", t("page_save")),
    ),
  );
}
