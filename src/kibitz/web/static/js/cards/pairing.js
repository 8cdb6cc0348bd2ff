// @ts-check
// Which back belongs to which front, when puzzle cards were turned over where they lay.

import { centreOf, distance, indexOfNearest } from "./card.js";

/** @import { Point } from "./card.js" */

const ASTRAY = 0.35; // of a card's diagonal; from further away it could be the neighbour's back

/**
 * For each back, the index of its front, or -1.
 * @param {Point[][]} fronts each card's corners
 * @param {Point[][]} backs
 */
export function frontsOf(fronts, backs) {
  if (!fronts.length || !backs.length) return backs.map(() => -1);
  const [before, after] = [fronts.map(centreOf), backs.map(centreOf)];
  /** @param {Point[]} expected */
  const paired = (expected) =>
    backs.map((corners, back) => {
      const front = indexOfNearest(expected, after[back]);
      const isNear = distance(expected[front], after[back]) < ASTRAY * distance(corners[0], corners[2]);
      return isNear && indexOfNearest(after, expected[front]) === back ? front : -1;
    });
  const inPlace = paired(before);
  // A phone in the hand moves between the photos. That can be made up for only if both show all the cards.
  const mayHaveMoved = inPlace.includes(-1) && fronts.length === backs.length && fronts.length > 1;
  const moved = mayHaveMoved ? paired(fittedOnto(before, after)) : inPlace;
  return moved.includes(-1) ? inPlace : moved;
}

/**
 * The points, shifted and scaled to the others' centre and spread.
 * @type {(points: Point[], others: Point[]) => Point[]}
 */
function fittedOnto(points, others) {
  const [from, to] = [centreOf(points), centreOf(others)];
  const spread = (/** @type {Point[]} */ all) => Math.hypot(...all.map((at) => distance(at, centreOf(all))));
  const scale = spread(others) / spread(points);
  return points.map((at) => at.map((value, axis) => to[axis] + scale * (value - from[axis])));
}
