// Getting this phone in, and letting others in.

import { attempt, request } from "../api.js";
import { h } from "../dom.js";
import { requestView } from "../live.js";
import { hasPanel, t, words } from "../words.js";
import { openDialog } from "./dialog.js";
import { button, section } from "./widgets.js";

const HOTSPOT = "10.42.0.1"; // as the installer sets it up

export function doorCard(view) {
  if (view.you.admitted || view.television) return null;
  const running = view.match && !view.match.over;
  const knock = () => attempt(() => requestView("POST", "/knock"));
  return section(
    t("page_watching"),
    view.you.knocking
      ? h("p.large", { role: "status" }, running ? t("page_knocking_in_match") : t("page_knocking"))
      : [h("p", t("page_how_to_get_in")), hasPanel() && button(t("page_knock"), knock, "primary")],
  );
}

function code({ link, qr, fault }, explanation) {
  if (fault) return h("p.warning", words(fault));
  return [
    h("img.qr", { src: qr, alt: t("page_qr_code") }),
    explanation,
    new URL(link).hostname === HOTSPOT && h("p", t("hotspot_mobile_data")),
    h("p.muted.link", link),
  ];
}

export function showInvite(invite, explanation) {
  openDialog(t("page_invite"), () => code(invite, h("p", explanation)));
}

/** The code for the table. On paper it has the page to itself. */
export function showPrintedCode(invite, remark) {
  openDialog("kibitz", () =>
    h(
      "div.stack.printed-code",
      code(invite, h("p.large", t("page_scan_to_play"))),
      remark && h("p.unprinted", remark),
      !invite.fault && button(t("page_print"), () => print(), "primary unprinted"),
    ),
  );
}

export const inviteGuest = () =>
  attempt(async () => showInvite(await request("GET", "/invite"), t("page_invite_guest")));
