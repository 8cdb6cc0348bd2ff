// The controls that every screen is made of.

import { API } from "../api.js";
import { h } from "../dom.js";
import { nameOf, t } from "../words.js";
import { icon } from "./icons.js";

export const button = (label, onclick, kind, more) =>
  h("button", { type: "button", class: kind, onclick, ...more }, label);
export const iconButton = (name, label, onclick, more) =>
  button(icon(name), onclick, "round", { "aria-label": label, ...more });
export const chip = (label, pressed, onclick, more) =>
  button(label, onclick, "chip", { "aria-pressed": pressed, ...more });
export const link = (label, href, kind) => h("a.button", { href, class: kind }, label);
export const download = (label, path, name = "") =>
  h("a.button", { href: API + path, download: name }, icon("download"), label);
export const section = (title, ...content) => h("section.card", { key: title }, title && h("h2", title), content);
export const field = (label, input, kind) => h("label.field", h("span", { class: kind }, label), input);
export const badge = (seat, text = seat + 1) => h("span.badge", { class: `seat-${seat}`, "aria-hidden": true }, text);
export const swatch = (colour) => h("span.swatch", { style: { background: colour } });
export const range = (length) => Array.from({ length }, (_, index) => index);

/** One row, however long the names are. `pick(seat)` gives that seat's click handler. */
export function seatChips(match, seats, current, pick) {
  const one = (seat) =>
    chip([badge(seat), h("span.name", nameOf(match, seat))], seat === current, pick(seat), { key: seat });
  return h("div.chips.seat-chips", seats.map(one));
}

/** `submit` gets the fields' values by name. */
export function form(submit, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)), event.target);
  };
  return h("form.stack", { onsubmit }, content);
}

/** `options` are [value, label]; `choose` gets the value as it was given. */
export function select(label, options, current, choose, kind) {
  const items = options.map(([value, text]) => h("option", { key: value, selected: value === current }, text));
  return field(
    label,
    h("select", { onchange: (event) => choose(options[event.target.selectedIndex][0]) }, items),
    kind,
  );
}

export function toggle(label, checked, set) {
  return h(
    "label.toggle",
    h("input", { type: "checkbox", checked, onchange: (event) => set(event.target.checked) }),
    label,
  );
}

export function stepper(label, value, set, { least = 0, most = 99, picture = label } = {}) {
  return h(
    "div.stepper",
    { role: "group", "aria-label": label },
    h("span.what", picture),
    iconButton("minus", t("page_fewer", { what: label }), () => set(value - 1), { disabled: value <= least }),
    h("output", value),
    iconButton("plus", t("page_more_of", { what: label }), () => set(value + 1), { disabled: value >= most }),
  );
}

export function filePicker(label, accept, take, kind) {
  const onchange = (event) => {
    const [file] = event.target.files;
    if (file) take(file);
    event.target.value = ""; // so that the same file can be picked again
  };
  return h(
    "label.button",
    { class: kind },
    icon("upload"),
    label,
    h("input.unseen", { type: "file", accept, onchange }),
  );
}
