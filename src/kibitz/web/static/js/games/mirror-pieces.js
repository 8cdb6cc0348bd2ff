// @ts-check
// Follows which piece is which while a position is edited, so that each keeps its seal and notes.

/**
 * `painted` is told of each change to a square, and keeps `pieces`, the ids by square, up to date.
 * @param {Record<string, {id: string}>} standing
 */
export function followPieces(standing) {
  const pieces = Object.fromEntries(Object.entries(standing).map(([square, { id }]) => [square, id]));
  /** @type {Map<string, string>} the letters of the pieces that were taken off, by id */
  const lifted = new Map();
  /** @type {Map<string, string>} the letters that were put down and are nobody yet, by square */
  const unnamed = new Map();

  /** @type {(letters: Map<string, string>, letter: string) => string[]} */
  const having = (letters, letter) => [...letters.keys()].filter((key) => letters.get(key) === letter);

  /** @type {(square: string, before: string, after: string) => void} */
  const painted = (square, before, after) => {
    if (before === after) return;
    if (square in pieces) lifted.set(pieces[square], before);
    delete pieces[square];
    unnamed.delete(square);
    if (after !== ".") unnamed.set(square, after);
    for (const letter of [before, after]) {
      const [ids, squares] = [having(lifted, letter), having(unnamed, letter)];
      if (ids.length !== 1 || squares.length !== 1) continue;
      pieces[squares[0]] = ids[0];
      lifted.delete(ids[0]);
      unnamed.delete(squares[0]);
    }
  };
  return { pieces, painted };
}
