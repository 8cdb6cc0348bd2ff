// @ts-check
// "This was read wrongly": saves a zip that `kibitz replay` takes.

import { API, Refused, attempt } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../parts/icons.js";
import { button } from "../parts/widgets.js";
import { t } from "../words.js";

const SAVED_WITHIN_MS = 60_000; // Safari asks before it saves, and needs the address until then

/** @type {(path: string, photo?: Blob) => unknown} */
export const reportButton = (path, photo) =>
  button([icon("download"), t("page_report")], (/** @type {MouseEvent} */ event) => {
    if (event.detail < 2) attempt(() => save(path, photo));
  });

/** @param {any} view */
export const matchReport = ({ match }) =>
  match.reportable &&
  h("div.stack.tight", reportButton(`/matches/${match.id}/report.zip`), h("small.muted", t("page_report_about")));

/**
 * Fetched and not linked, so that a refusal is told and not saved as a file.
 * @type {(path: string, photo?: Blob) => Promise<void>}
 */
async function save(path, photo) {
  const unreachable = () => Promise.reject(new Refused({ code: "page_unreachable" }));
  const response = await fetch(API + path, photo && { method: "POST", body: photo }).catch(unreachable);
  if (!response.ok) throw new Refused((await response.json().catch(unreachable)).error);
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(await response.blob().catch(unreachable));
  anchor.download = response.headers.get("Content-Disposition")?.match(/"(.+)"/)?.[1] ?? "";
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), SAVED_WITHIN_MS);
}
