// @ts-check
// The pads that are open beside the table.

import { loading, resource } from "../api.js";
import { h } from "../dom.js";
import { doorCard } from "../parts/admission.js";
import { icon } from "../parts/icons.js";
import { link, section } from "../parts/widgets.js";
import { dateOf, nameOf, t, titleOf } from "../words.js";
import { lastUsed } from "./kept.js";

/** @import { Pad } from "./pad.js" */

const ON_START_SCREEN = 5; // pads

/** @type {(view: any, before?: string) => unknown} */
export function padsScreen(view, before) {
  const page = resource(before ? `/pads?before=${before}` : "/pads");
  return [
    h("h1", t("page_pad_open_pads")),
    view.you.admitted && link([icon("plus"), t("page_pad_new")], "#/pad", "primary big"),
    !page.data && h("p", loading(page)),
    page.data && section(null, page.data.pads.length ? list(page.data.pads) : h("p", t("page_pad_none_open"))),
    typeof page.data?.next === "number" && link(t("page_pad_older"), `#/pads/${page.data.next}`),
    doorCard(view),
  ];
}

/** For the start screen. */
export function openPads() {
  /** @type {Pad[]} */
  const pads = resource("/pads").data?.pads ?? [];
  const more = pads.length > ON_START_SCREEN && link(t("page_pad_all"), "#/pads");
  return pads.length > 0 && section(t("page_pad_open_pads"), list(pads, ON_START_SCREEN), more);
}

/**
 * This phone's own pad comes first.
 * @type {(pads: Pad[], most?: number) => unknown}
 */
function list(pads, most) {
  const isOwn = (/** @type {Pad} */ pad) => Number(pad.id === lastUsed("pad"));
  /** @type {(pad: Pad) => unknown} */
  const line = (pad) =>
    h(
      "li",
      { key: pad.id },
      h(
        "a",
        { href: `#/pad/${pad.id}` },
        h(
          "span.stack.tight",
          h("strong", titleOf(pad)),
          h("span.name", pad.players.map((_, seat) => nameOf(pad, seat)).join(", ")),
          h("span.muted", dateOf(pad)),
        ),
        icon("east"),
      ),
    );
  const sorted = [...pads].sort((one, other) => isOwn(other) - isOwn(one));
  return h("ul.list.pads", sorted.slice(0, most).map(line));
}
