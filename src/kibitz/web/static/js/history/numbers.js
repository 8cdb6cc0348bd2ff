// @ts-check
// Numbers and dates as the page's language writes them.

const language = () => document.documentElement.lang;

/** @type {(value: number, options: Intl.NumberFormatOptions) => string} */
const written = (value, options) =>
  value
    .toLocaleString(language(), { useGrouping: false, ...options })
    .replace(/^-0$/, "0")
    .replace("-", "−")
    .replace(" ", "\u00a0");

/** @param {number} value */
export const score = (value) => written(value, { maximumFractionDigits: 3 });

/** @param {number} value */
export const average = (value) => written(value, { maximumFractionDigits: 1 });

/** @param {number} share */
export const percent = (share) => written(share, { style: "percent" });

/** @param {number} value */
export const seconds = (value) => `${average(value)}\u00a0s`;

/** @param {number} date in seconds since 1970 */
export const day = (date) => new Date(date * 1000).toLocaleDateString(language(), { dateStyle: "medium" });

/** @type {(month: string, options?: Intl.DateTimeFormatOptions) => string} `month` is such as 2026-12 */
export const monthName = (month, options = { month: "long", year: "numeric" }) =>
  new Date(`${month}-15T12:00`).toLocaleDateString(language(), options);

/** @type {(month: string, steps: number) => string} */
export function monthAfter(month, steps) {
  const date = new Date(`${month}-15T12:00Z`);
  date.setUTCMonth(date.getUTCMonth() + steps);
  return date.toISOString().slice(0, 7);
}
