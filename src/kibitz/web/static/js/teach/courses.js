// What the wizard asks for in each game, step by step. A step's key is its field in the teach file.

import { axes, corners, named, point, taps } from "./marks.js";
import { photoStep } from "./photo.js";
import { startStep } from "./start.js";

const card = corners("corners", "page_teach_card_corners");
const lines = axes("axes", "page_teach_axes", { within: "corners" });

export const COURSES = {
  reflection: {
    steps: [
      photoStep("photo", "page_teach_reflection_photo"),
      card,
      lines,
      named("spheres", "page_teach_spheres", ["red", "blue", "green", "yellow"], { within: "corners" }),
      taps("tokens", "page_teach_tokens"),
    ],
    further: { label: "page_teach_layout", steps: [photoStep("photo", "page_teach_layout_photo"), card, lines] },
  },
  leaves: {
    steps: [
      photoStep("photo", "page_teach_leaves_photo"),
      corners("corners", "page_teach_pattern_corners"),
      corners("puzzle_corners", "page_teach_puzzle_corners"),
      taps("leaves", "page_teach_leaves", { within: "corners" }),
    ],
  },
  mirror: {
    steps: [
      photoStep("photo", "page_teach_mirror_photo"),
      corners("corners", "page_teach_board_corners", { ordered: true }),
      startStep,
      photoStep("empty_photo", "page_teach_empty_photo", { optional: true }),
      named("seals", "page_teach_seals", ["yellow", "blue", "red"], { on: "empty_photo", optional: true }),
      point("spot", "page_teach_spot", { needs: "seals", optional: true }),
    ],
  },
};
