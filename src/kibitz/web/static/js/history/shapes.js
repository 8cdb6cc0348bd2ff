// @ts-check
// What the statistics' routes give, as docs/api.md describes it.

/**
 * @typedef {{ id: string, name: string }} Person
 * @typedef {{ id: string, game: string, name: string | null, highest_wins: boolean }} Title
 * @typedef {{ plays: number, wins: number, win_rate: number | null }} Results
 * @typedef {{ name: string, kind: "share" | "quickest", value: number | null }} Figure
 * @typedef {{ average: number | null, record: number | null, figures: Figure[] }} Scores
 * @typedef {{ person?: Person, opponent: Person, plays: number, ahead: number, behind: number }} Duel
 * @typedef {{ month: string, plays: number, wins: number }} Month
 * @typedef {{ text?: string, title?: string, person?: string, since?: number, until?: number }} Filter
 */

export {};
