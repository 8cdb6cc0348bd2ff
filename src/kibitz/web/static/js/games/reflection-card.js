// A Reflection card, drawn from what the camera read: whole, halved by an axis, or as it looks in the mirror.

import { h } from "../dom.js";
import { t, word } from "../words.js";

export const COLOURS = ["red", "blue", "green", "yellow"];
const WIDTH = 100;
const NUMBER_RADIUS = 4.6;
const SYMBOLS = {
  red: "M0-.55L.55 .4H-.55z",
  blue: "M-.4-.4h.8v.8h-.8z",
  green: "M-.55 0h1.1M0-.55v1.1",
  yellow: "M-.55 0h1.1",
};

const scaled = ([x, y]) => [x * WIDTH, y * WIDTH];

function sphere({ colour, centre, radius }) {
  const transform = `translate(${scaled(centre)}) scale(${radius * WIDTH})`;
  return h("g.sphere", { class: colour, transform }, h("circle", { r: 1 }), h("path", { d: SYMBOLS[colour] }));
}

export function sphereSample(colour) {
  const sample = sphere({ colour, centre: [0, 0], radius: 1 / WIDTH });
  return h("svg.sample", { viewBox: "-1.1 -1.1 2.2 2.2", role: "img", "aria-label": word(colour) }, sample);
}

function line({ start, end }, kind) {
  return h("path", { class: kind, d: `M${scaled(start)}L${scaled(end)}` });
}

function number(axis, seat) {
  const taken = seat !== undefined;
  return h(
    "g.number",
    { class: taken && `taken seat-${seat}`, transform: `translate(${scaled(axis.start)}) scale(${taken ? 1.35 : 1})` },
    h("circle", { r: NUMBER_RADIUS }),
    h("text", axis.number),
  );
}

const stock = (card) => h("rect.stock", { width: WIDTH, height: card.height * WIDTH, rx: 3 });
const cornersOf = (card) => [
  [0, 0],
  [1, 0],
  [1, card.height],
  [0, card.height],
];

function picture(points, label, ...content) {
  const [xs, ys] = [0, 1].map((index) => points.map((point) => scaled(point)[index]));
  const [x, y] = [Math.min(...xs) - 2, Math.min(...ys) - 2];
  const viewBox = `${x} ${y} ${Math.max(...xs) + 2 - x} ${Math.max(...ys) + 2 - y}`;
  return h(
    "svg.reflection",
    { viewBox, ...(label ? { role: "img", "aria-label": label } : { "aria-hidden": true }) },
    content,
  );
}

/** The outline of the card's part on that side of the axis. */
function half(card, { start, end }, side) {
  const sign = side === "left" ? 1 : -1;
  const depth = ([x, y]) => sign * ((x - start[0]) * (end[1] - start[1]) - (y - start[1]) * (end[0] - start[0]));
  return cornersOf(card).flatMap((corner, index, corners) => {
    const next = corners[(index + 1) % corners.length];
    const share = depth(corner) / (depth(corner) - depth(next));
    const crossing = corner.map((value, axis) => value + share * (next[axis] - value));
    return [...(depth(corner) >= 0 ? [corner] : []), ...(depth(corner) * depth(next) < 0 ? [crossing] : [])];
  });
}

const axisOf = (card, wanted) => card.axes.find((axis) => axis.number === wanted);
const polygon = (points, kind) => h("polygon", { class: kind, points: points.map(scaled).join(" ") });

export function wholeCard(card, turns, label) {
  const numbers = card.axes.map((axis) => number(axis, turns.find((turn) => turn.axis === axis.number)?.player));
  return picture(
    cornersOf(card),
    label,
    stock(card),
    card.axes.map((axis) => line(axis, "axis")),
    card.spheres.map(sphere),
    numbers,
  );
}

/** The half that the mirror would face is lit. */
export function halfCard(card, turn, side) {
  const axis = axisOf(card, turn.axis);
  const behind = polygon(half(card, axis, side === "left" ? "right" : "left"), "behind");
  const numbers = card.axes.map((one) => number(one, one === axis ? turn.player : undefined));
  return picture(cornersOf(card), null, stock(card), card.spheres.map(sphere), behind, line(axis, "glass"), numbers);
}

/** The sphere with that index is ringed. */
export function cutInDoubt(card, turn, index) {
  const axis = axisOf(card, turn.axis);
  const [cx, cy] = scaled(card.spheres[index].centre);
  const ring = h("circle.in-doubt", { cx, cy, r: 1.7 * card.spheres[index].radius * WIDTH });
  const numbers = card.axes.map((one) => number(one, one === axis ? turn.player : undefined));
  return picture(cornersOf(card), null, stock(card), card.spheres.map(sphere), ring, line(axis, "axis"), numbers);
}

export function inTheMirror(card, turn, id) {
  const axis = axisOf(card, turn.axis);
  const front = half(card, axis, turn.side);
  const [x0, y0] = axis.start;
  const angle = 2 * Math.atan2(axis.end[1] - y0, axis.end[0] - x0);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const reflected = ([x, y]) => [x0 + cos * (x - x0) + sin * (y - y0), y0 + sin * (x - x0) - cos * (y - y0)];
  // A sphere behind the mirror that merely touches the line does not count, so none of it is drawn.
  const sign = turn.side === "left" ? 1 : -1;
  const inFront = ({ centre: [x, y], radius }) =>
    sign * ((x - x0) * Math.sin(angle / 2) - (y - y0) * Math.cos(angle / 2)) >= -radius / 2;
  const part = h("g", { "clip-path": `url(#${id})` }, stock(card), card.spheres.filter(inFront).map(sphere));
  return picture(
    [...front, ...front.map(reflected)],
    t("page_in_the_mirror", { axis: turn.axis }),
    h("clipPath", { id }, polygon(front)),
    part,
    h(
      "g",
      { transform: `matrix(${cos} ${sin} ${sin} ${-cos} ${scaled(reflected([0, 0]))})` },
      part,
      polygon(front, "tint"),
    ),
    line(axis, "glass"),
    number(axis, turn.player),
  );
}
