// @ts-check
// A score as it is being typed. The server reads the same forms, and more (rules/typed_score.py).

export const MAX_TYPED = 200; // characters
const MAX_SCORE = 1_000_000;
// At most two decimals, since 1.500 and 1,500 are over a thousand in one country and less than two in the next.
const NUMBER = String.raw`(?:\d+(?:\.\d{0,2})?|\.\d{1,2})`;
const SUM = new RegExp(`^[+-]?${NUMBER}(?:[+*-]-?${NUMBER})*$`);
const TERM = /[+-]?-?[\d.]+(?:\*-?[\d.]+)*/g;

/**
 * Without the dust that adding binary fractions leaves.
 * @type {(numbers: number[]) => number}
 */
export const sumOf = (numbers) => Math.round(numbers.reduce((sum, one) => sum + one, 0) * 1e6) / 1e6 + 0;

/**
 * Null for a blank, and NaN for what is no sum. A sum may break off, as `5+3+` does.
 * @param {string} typed
 */
export function typedNumber(typed) {
  const text = typed
    .replaceAll("½", ".5")
    .normalize("NFKC")
    .replaceAll(",", ".")
    .replace(/[−–]/g, "-")
    .replace(/[×x·]/gi, "*")
    .replace(/\s*([+*-])\s*/g, "$1")
    .replace(/^\s*([\d.]+)-$/, "-$1") // as on a calculator, the minus may follow its number
    .replace(/[\s+*=-]+$/, "")
    .trim();
  if (!text) return null;
  if (!SUM.test(text)) return NaN;
  const product = (/** @type {string} */ term) =>
    term
      .replace(/^(\+|--)/, "")
      .split("*")
      .reduce((result, factor) => result * Number(factor), 1);
  return sumOf((text.match(TERM) ?? []).map(product));
}

/**
 * The message that says why a cell cannot hold this number, if it cannot.
 * @param {number | null} score
 */
export function objectionTo(score) {
  if (score === null) return null;
  if (Number.isNaN(score)) return { code: "page_pad_no_sum" };
  if (Math.abs(score) > MAX_SCORE) return { code: "score_too_large", values: { most: MAX_SCORE } };
  return score % 0.5 ? { code: "pad_halves_only" } : null;
}
