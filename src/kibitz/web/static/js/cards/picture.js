// @ts-check
// A card cut out of its photo and set upright, with spots and lines on it.

import { h } from "../dom.js";
import { t } from "../words.js";
import { centreOf, distance, pointOn } from "./card.js";

/** @import { Axis, Photo, Point } from "./card.js" */
/** @typedef {{at: Point, label: string, look?: unknown, doubtful?: boolean, selected?: boolean}} Spot */

const WIDTH = 100; // of the card, in the drawing's units
const MARGIN = 5;
const NUMBER_INSET = 11; // along its line, so that the printed number stays in view

/**
 * `tap` gets a spot's own point, or else the point of the photo that was tapped.
 * @param {Photo} photo
 * @param {Point[]} corners
 * @param {{spots?: Spot[], axes?: Axis[], tap?: (at: Point) => void}} [marks]
 */
export function cardPicture({ photo, width, height }, corners, { spots = [], axes = [], tap } = {}) {
  const { size, toPhoto } = uprightView(corners);
  const toView = toPhoto.inverse();
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const scale = size[0] / box.width;
    tap?.(mapped(toPhoto, [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale]));
  };
  /** @type {(spot: Spot, index: number) => unknown} */
  const spotButton = ({ at, label, look, doubtful, selected }, index) => {
    const [left, top] = mapped(toView, at).map((value, axis) => `${(100 * value) / size[axis]}%`);
    const named = { "aria-label": doubtful ? t("page_doubtful", { what: label }) : label, "aria-pressed": !!selected };
    const placed = { key: index, class: doubtful && "doubtful", style: { left, top } };
    return h("button.spot", { type: "button", onclick: () => tap?.(at), ...placed, ...named }, look);
  };
  return h(
    "div.card-picture",
    { style: { "--aspect": size[0] / size[1] } },
    h(
      "svg",
      { viewBox: `0 0 ${size.join(" ")}`, role: "img", "aria-label": t("page_the_card"), onclick },
      h("image", { href: photo, width, height, transform: toView.toString() }),
      axes.map(({ number, from, to }) => axisLine(number, mapped(toView, from), mapped(toView, to))),
    ),
    spots.map(spotButton),
  );
}

/** @type {(number: number, from: Point, to: Point) => unknown} */
function axisLine(number, from, to) {
  const share = NUMBER_INSET / Math.max(NUMBER_INSET, distance(from, to));
  const label = from.map((value, axis) => value + share * (to[axis] - value));
  return h("g.read-axis", h("path", { d: `M${label}L${to}` }), h("text", { x: label[0], y: label[1] }, number));
}

/**
 * SVG has no perspective, so a card that was seen at a slant stays a little skewed. Its marks are skewed with it.
 * @param {Point[]} corners
 */
function uprightView(corners) {
  const [left, right] = [pointOn(corners, 0, 0.5), pointOn(corners, 1, 0.5)];
  const [top, bottom] = [pointOn(corners, 0.5, 0), pointOn(corners, 0.5, 1)];
  const height = (WIDTH * distance(top, bottom)) / distance(left, right);
  const across = [0, 1].map((axis) => (right[axis] - left[axis]) / WIDTH);
  const down = [0, 1].map((axis) => (bottom[axis] - top[axis]) / height);
  const size = [WIDTH + 2 * MARGIN, height + 2 * MARGIN];
  const toPhoto = new DOMMatrix([...across, ...down, ...centreOf(corners)]).translate(-size[0] / 2, -size[1] / 2);
  return { size, toPhoto };
}

/** @type {(matrix: DOMMatrix, point: Point) => Point} */
function mapped(matrix, [x, y]) {
  const point = matrix.transformPoint({ x, y });
  return [point.x, point.y].map((value) => Math.round(value * 10) / 10);
}
