// A photo in which points are tapped, dragged or nudged, with a magnifier on the point in hand.

import { h } from "../dom.js";
import { button, iconButton } from "../parts/widgets.js";
import { change } from "../state.js";
import { t } from "../words.js";
import { undoButton } from "./undo.js";

const MAGNIFIED_PX = 56; // of the photo, across the magnifier
const MOST_ZOOM = 10;
const ZOOM_STEP = 1.6;
const FRAME_ROOM = 1.35;
const ARROWS = {
  ArrowLeft: ["west", -1, 0],
  ArrowUp: ["north", 0, -1],
  ArrowDown: ["south", 0, 1],
  ArrowRight: ["east", 1, 0],
};
const NUDGES = { west: "page_nudge_left", north: "page_nudge_up", south: "page_nudge_down", east: "page_nudge_right" };
const TREMOR_PX = 4; // of the screen: a finger that moves less is tapping
const LONG_NUDGE_PX = 20; // with Shift

/**
 * `tap(at)` adds a mark, or returns false to move the one in hand there. With `crowded`, a tap on a mark adds one too.
 * The view opens on the points of `frame`.
 */
export function tapper(photo, work, { tap, edit, frame, label, minor, lines, asked, crowded }) {
  const { width, height } = photo;
  const { marks, selected } = work;
  const shown = frame ?? marks.map(({ at }) => at);
  work.zoom ??= frame ? Math.max(1, Math.min(MOST_ZOOM, width / (FRAME_ROOM * extent(frame)))) : 1;
  const inside = ([x, y]) =>
    [Math.min(width, Math.max(0, x)), Math.min(height, Math.max(0, y))].map((value) => Math.round(value * 10) / 10);
  const moveTo = (index, at, gesture) =>
    edit({ marks: work.marks.with(index, { ...work.marks[index], at: inside(at) }), selected: index }, gesture);
  const nudge = (index, dx, dy) => moveTo(index, [marks[index].at[0] + dx, marks[index].at[1] + dy], `nudge ${index}`);
  const tapAt = (at) => tap(inside(at)) || (selected !== null && moveTo(selected, at));

  const onclick = (event) => {
    const box = event.currentTarget.closest(".canvas").getBoundingClientRect();
    tapAt([((event.clientX - box.left) / box.width) * width, ((event.clientY - box.top) / box.height) * height]);
  };
  const pin = (mark, index) => {
    const onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      nudge(index, ...ARROWS[event.key].slice(1).map((step) => step * (event.shiftKey ? LONG_NUDGE_PX : 1)));
    };
    const onfocus = () => change(work, { selected: index });
    const onpointerdown = (event) => {
      onfocus();
      drag(event, mark.at, width, (at) => moveTo(index, at, `drag ${event.timeStamp}`), crowded && onclick);
    };
    const style = { left: `${(100 * mark.at[0]) / width}%`, top: `${(100 * mark.at[1]) / height}%` };
    return h(
      "button.pin",
      {
        key: index,
        style,
        class: minor?.(index) && "minor",
        "aria-pressed": index === selected,
        onkeydown,
        onfocus,
        onpointerdown,
      },
      h("span", label(mark, index)),
    );
  };
  const line = ([from, to]) =>
    h("path", { d: `M${from.at}L${to.at}`, class: [from, to].includes(marks[selected]) && "current" });
  const zoomBy = (factor) => () => {
    const scroller = document.querySelector(".tapper");
    const middle = marks[selected]?.at ?? middleOfView(scroller, width);
    change(work, { zoom: Math.max(1, Math.min(MOST_ZOOM, work.zoom * factor)) });
    requestAnimationFrame(() => centre(scroller, middle, width));
  };
  const arrow = ([name, dx, dy]) =>
    iconButton(name, t(NUDGES[name]), () => nudge(selected, dx, dy), { disabled: selected === null });
  return [
    h(
      "div.row.magnifying",
      magnifier(photo, marks[selected]),
      h(
        "div.keys",
        Object.values(ARROWS).map(arrow),
        iconButton("minus", t("page_zoom_out"), zoomBy(1 / ZOOM_STEP), { disabled: work.zoom <= 1 }),
        iconButton("plus", t("page_zoom_in"), zoomBy(ZOOM_STEP), { disabled: work.zoom >= MOST_ZOOM }),
        iconButton("pin", t("page_add_point"), () => tapAt(middleOfView(document.querySelector(".tapper"), width))),
        undoButton(work),
      ),
    ),
    h(
      "div.row.spread",
      h("p.asked", { "aria-live": "polite" }, asked || t("page_drag_to_fix")),
      button(t("page_start_over"), () => edit({ marks: [], selected: null, proposed: false }), "chip small", {
        disabled: !marks.length,
      }),
    ),
    h(
      "div.tapper",
      {
        tabindex: 0,
        role: "group",
        "aria-label": t("page_your_photo"),
        mounted: (node) => shown.length && requestAnimationFrame(() => centre(node, middleOf(shown), width)),
      },
      h(
        "div.canvas",
        { style: { width: `${100 * work.zoom}%` } },
        h("img", { src: photo.photo, alt: "", width, height, draggable: "false", onclick }),
        h("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true }, lines.map(line)),
        marks.map(pin),
      ),
    ),
  ];
}

/** The point moves as far as the finger does and does not jump under it, where it could not be seen. */
function drag(down, [x, y], width, moveTo, tapped) {
  const pin = down.currentTarget;
  const scale = width / pin.parentNode.clientWidth;
  let dragging = false;
  down.preventDefault(); // or the focus would arrive later, and take the selection back from a new mark
  pin.setPointerCapture(down.pointerId);
  pin.onpointermove = (event) => {
    const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
    dragging ||= Math.hypot(dx, dy) > TREMOR_PX;
    if (dragging) moveTo([x + dx * scale, y + dy * scale]);
  };
  pin.onpointerup = (event) => !dragging && tapped && tapped(event);
  pin.onlostpointercapture = () => (pin.onpointermove = null);
}

function magnifier({ photo, width, height }, mark) {
  const [x, y] = (mark?.at ?? [0, 0]).map((value) => value - MAGNIFIED_PX / 2);
  const cross = `M${x} ${y + MAGNIFIED_PX / 2}h${MAGNIFIED_PX}M${x + MAGNIFIED_PX / 2} ${y}v${MAGNIFIED_PX}`;
  return h(
    "svg.magnifier",
    { viewBox: `${x} ${y} ${MAGNIFIED_PX} ${MAGNIFIED_PX}`, role: "img", "aria-label": t("page_magnifier") },
    mark && h("image", { href: photo, width, height }),
    h("path", { d: cross }),
  );
}

const spans = (points) =>
  [0, 1].map((axis) => points.map((at) => at[axis])).map((values) => [Math.min(...values), Math.max(...values)]);
const extent = (points) => Math.max(...spans(points).map(([low, high]) => high - low));
const middleOf = (points) => spans(points).map(([low, high]) => (low + high) / 2);

function middleOfView(scroller, width) {
  const scale = width / scroller.scrollWidth;
  return [
    (scroller.scrollLeft + scroller.clientWidth / 2) * scale,
    (scroller.scrollTop + scroller.clientHeight / 2) * scale,
  ];
}

function centre(scroller, [x, y], width) {
  const scale = scroller.scrollWidth / width;
  scroller.scrollTo(x * scale - scroller.clientWidth / 2, y * scale - scroller.clientHeight / 2);
}
