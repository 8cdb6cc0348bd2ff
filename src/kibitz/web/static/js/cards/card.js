// @ts-check
// A card as the API gives it, and where things lie on it. All points are pixels of its photo.

/** @typedef {number[]} Point */
/** @typedef {{photo: string, width: number, height: number}} Photo */
/** @typedef {{id: string, game: string, name: string, facts: any}} Edition */
/** @typedef {{number: number, from: Point, to: Point}} Axis */

/**
 * @typedef {object} Card
 * @property {Point[]} corners
 * @property {Axis[]} [axes]
 * @property {Record<string, Point[]>} [spheres]
 * @property {string[]} [rows]
 * @property {string} [back_of]
 * @property {string | null} [name]
 * @property {number | null} [points]
 */

/** @typedef {Card & {known?: string | null, doubts?: Point[], covered?: boolean}} Proposal */

/**
 * A card in the editor.
 * @typedef {object} Draft
 * @property {Card} card
 * @property {string | null} known the id of the learnt card that it is
 * @property {boolean} covered
 * @property {Point[]} doubts those that the owner has not settled yet
 * @property {Point | null} selected
 * @property {{field: "corners" | "axes", work: any} | null} marking while corners or lines are being moved
 * @property {string} [typedPoints]
 * @property {object[]} [past]
 * @property {string} [gesture]
 */

/**
 * A game's part of the editor.
 * @typedef {object} Content
 * @property {(draft: Draft, photo: Photo, edition: Edition) => unknown} draw
 * @property {(card: Card, edition: Edition) => boolean} isComplete
 * @property {(draft: Draft) => unknown} [tools] further buttons, for what is seldom wrong
 */

/** @type {(proposal: Proposal) => Draft} */
export function draftOf({ known = null, doubts = [], covered = false, ...card }) {
  return { card, known, covered, doubts, selected: doubts[0] ?? null, marking: null };
}

/** @type {(one: Point, other: Point) => number} */
export const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/** @type {(points: Point[]) => Point} */
export const centreOf = (points) => [0, 1].map((axis) => points.reduce((sum, at) => sum + at[axis], 0) / points.length);

/** @type {(points: Point[], to: Point) => number} */
export function indexOfNearest(points, to) {
  const distances = points.map((point) => distance(point, to));
  return distances.indexOf(Math.min(...distances));
}

/**
 * The point that lies these shares of the way across and down the card, from its first corner.
 * @type {(corners: Point[], across: number, down: number) => Point}
 */
export function pointOn(corners, across, down) {
  const weights = [(1 - across) * (1 - down), across * (1 - down), across * down, (1 - across) * down];
  return [0, 1].map((axis) => corners.reduce((sum, corner, index) => sum + weights[index] * corner[axis], 0));
}
