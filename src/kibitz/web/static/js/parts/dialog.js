// One modal dialog at a time.

import { dismissRefusal } from "../api.js";
import { h } from "../dom.js";
import { change, state } from "../state.js";
import { t } from "../words.js";
import { icon } from "./icons.js";
import { notices } from "./notices.js";
import { button, field, form } from "./widgets.js";

let opened = 0;

/** `content` is called at every redraw. Resolves to what closeDialog is given. */
export function openDialog(title, content) {
  closeDialog();
  dismissRefusal();
  return new Promise((resolve) => change(state, { dialog: { title, content, resolve, key: (opened += 1) } }));
}

export function closeDialog(answer = null) {
  document.querySelector("dialog")?.close(); // gives the focus back
  state.dialog?.resolve(answer);
  if (state.dialog) dismissRefusal();
  change(state, { dialog: null });
}

export function dialog() {
  if (!state.dialog) return null;
  const { title, content, key } = state.dialog;
  const onclose = () => state.dialog?.key === key && closeDialog();
  return h(
    "dialog",
    { key, onclose, mounted: (node) => node.showModal(), "aria-labelledby": "dialog-title" },
    h(
      "div.row.spread",
      h("h2", { id: "dialog-title" }, title),
      h("button.round", { onclick: () => closeDialog(), "aria-label": t("page_close") }, icon("close")),
    ),
    content(),
    notices(),
  );
}

export function confirm(question, yes) {
  return openDialog(question, () =>
    h(
      "div.choices",
      button(t("page_cancel"), () => closeDialog()),
      button(yes, () => closeDialog(true), "danger"),
    ),
  );
}

export function askText(label, { value = "", pin = false, hint = null } = {}) {
  const kind = pin ? { type: "password", inputmode: "numeric", pattern: "[0-9]{4,12}" } : { maxlength: 40 };
  const input = h("input", { name: "text", value, required: true, autofocus: true, autocomplete: "off", ...kind });
  return openDialog(label, () =>
    form(
      ({ text }) => closeDialog(text),
      field(label, input, "unseen"),
      h("button.primary", t("page_ok")),
      hint && h("p.muted", hint),
    ),
  );
}
