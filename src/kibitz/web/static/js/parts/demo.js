// The demo's simulated table: its camera, its panel, and a seat for the visitor.

import { attempt, request } from "../api.js";
import { h } from "../dom.js";
import { letterOf, piece } from "../games/mirror-board.js";
import { requestView } from "../live.js";
import { t, word, words } from "../words.js";
import { fit } from "./fit.js";
import { cameraPicture } from "./pictures.js";
import { button, range, seatChips, section } from "./widgets.js";

const ANSWERS = ["yellow", "blue", "red"];
const LIGHTS = { off: "page_light_off", on: "page_light_on", slow: "page_light_slow", fast: "page_light_fast" };
const held = new Set();
let edges = Promise.resolve(); // one after another, so that a release cannot overtake its press

export function demoCard(view) {
  if (!view.demo || !view.you.admitted) return null;
  const seats = range(4).map((seat) => panelButton(view, `seat${seat + 1}`, String(seat + 1)));
  const answers = ANSWERS.map((colour) => panelButton(view, colour, word(colour)));
  return section(
    isPlaying(view) ? t("page_panel") : t("page_demo"),
    demoBox(view),
    cameraPicture(view),
    h("div.panel", { role: "group", "aria-label": t("page_panel") }, h("div.row", seats), h("div.row", answers)),
  );
}

const isPlaying = ({ demo, you, match }) => Boolean(demo && you.admitted && match?.live && !match.over);

/** The visitor has no real table to look at. */
export const demoPicture = (view) => isPlaying(view) && fit(cameraPicture(view));

// Between matches, the simulated table lays out cards to teach from.
export function demoBox({ demo }) {
  const gesture = ({ id, label }) =>
    button(words(label), () => attempt(() => requestView("POST", "/demo/gesture", { gesture: id })), "chip", {
      key: id,
    });
  return demo?.box.length > 0 && h("div.chips", demo.box.map(gesture));
}

export function demoVisitor(view) {
  if (!isPlaying(view)) return null;
  const { demo, match } = view;
  const post = (path, body) => () => attempt(() => requestView("POST", path, body));
  const sit = (seat) => post("/demo/seat", { seat: demo.seat === seat ? null : seat });
  const gesture = ({ id, label }) =>
    button(inBrief(label, demo.seat), post("/demo/gesture", { gesture: id }), "chip primary", {
      key: id,
      "aria-label": words(label),
    });
  return h(
    "section.visitor",
    h("h2.unseen", t("page_demo")),
    h("div.row", h("strong", t("page_demo_play_as")), seatChips(match, range(match.players.length), demo.seat, sit)),
    demo.seat !== null &&
      h("div.gestures", demo.gestures.length ? demo.gestures.map(gesture) : h("p.muted", t("page_demo_wait"))),
  );
}

/** Those that come by the dozen must leave room for the picture. */
function inBrief(label, seat) {
  if (label.code === "demo_place") return h("strong.large", label.values.axis);
  if (label.code === "demo_take") return [piece(letterOf(label.values.kind, seat)), label.values.square];
  return words(label);
}

function panelButton(view, name, label) {
  const light = view.lights[name] ?? "off";
  const move = (down) => () => {
    if (held.has(name) === down) return;
    if (down) held.add(name);
    else held.delete(name);
    edges = edges.then(() => attempt(() => request("POST", "/demo/press", { button: name, down })));
  };
  const key = (down) => (event) => [" ", "Enter"].includes(event.key) && move(down)();
  const pointer = {
    onpointerdown: move(true),
    onpointerup: move(false),
    onpointerleave: move(false),
    onblur: move(false),
  };
  return h(
    "button.arcade",
    {
      class: name,
      "aria-label": `${label}, ${t(LIGHTS[light])}`,
      onkeydown: key(true),
      onkeyup: key(false),
      ...pointer,
    },
    h("span.led", { class: light }),
    label,
  );
}
