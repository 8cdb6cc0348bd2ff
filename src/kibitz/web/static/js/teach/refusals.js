// @ts-check
// Requests while teaching: one at a time, and a refusal stays on the screen until the next try.

import { Refused } from "../api.js";
import { h } from "../dom.js";
import { change } from "../state.js";
import { t, words } from "../words.js";

/** @typedef {{code: string, values?: Record<string, any>}} Reason */
/** @typedef {{busy?: boolean, refusal?: Reason | null}} Asking */

/** The field of the teach file at fault, for the refusals that do not name it themselves. */
const CODES_OF_FIELD = {
  photo: ["leaves_card_too_small", "reflection_card_too_small", "mirror_board_too_small"],
  corners: ["leaves_no_pattern_card", "reflection_card_misshapen", "mirror_first_corner", "mirror_squares_not_found"],
  axes: ["reflection_no_disc_at_tap", "reflection_no_line_at_tap", "reflection_same_disc", "reflection_tap_off_card"],
  spheres: ["reflection_no_sphere_at_tap"],
  tokens: ["reflection_no_token_at_tap"],
  puzzle_corners: ["leaves_no_puzzle_card"],
  leaves: ["leaves_kind_not_tapped", "leaves_kinds_alike", "leaves_tap_on_nothing"],
  start: ["mirror_no_bare_square", "mirror_sides_alike", "mirror_start_differs"],
  empty_photo: ["mirror_empty_photo_differs"],
  seals: ["mirror_no_seal_at_tap", "mirror_seal_missing", "mirror_seals_alike"],
  spot: ["mirror_spot_on_board", "mirror_spot_out_of_view"],
};

/**
 * @param {Reason} reason
 * @param {Record<string, any>} lesson what was sent
 * @returns {string | undefined}
 */
export function fieldAtFault({ code, values = {} }, lesson) {
  const named = values.field ?? values.what ?? values.where?.split?.(".")[0];
  const listed = Object.entries(CODES_OF_FIELD).find(([, codes]) => codes.includes(code))?.[0];
  const alike = ["tokens", "spheres"].find((field) => [values.one, values.other].some((name) => lesson[field]?.[name]));
  return named ?? listed ?? (code === "reflection_colours_alike" ? alike : undefined);
}

/**
 * Resolves to the reason if the job was refused.
 * @param {Asking} work
 * @param {() => Promise<unknown>} job
 * @returns {Promise<Reason | null>}
 */
export async function busily(work, job) {
  if (work.busy) return null;
  change(work, { busy: true, refusal: null });
  try {
    await job();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    work.refusal = error.reason;
  } finally {
    change(work, { busy: false });
  }
  return work.refusal ?? null;
}

/** @param {Asking} work */
export function progressAndRefusal({ busy, refusal }) {
  const mounted = (/** @type {Element} */ node) => node.scrollIntoView({ block: "nearest" });
  return [
    busy && h("p.busy", { role: "status" }, t("page_looking")),
    refusal && h("p.warning.refusal", { role: "alert", mounted }, words(refusal)),
  ];
}
