// Where sunk ships lie, as far as the answers tell. An answer names a ship, but not its squares.
import type { Shape } from "../../core/types";
import { berthAt, SIZE, squaresOf } from "./grid";

export interface Wreck {
  ship: number;
  squares: number[];
  /** False if ships that touch leave more than one way for it to lie. */
  isSure: boolean;
}

export function wrecksOf({ hits, sunk_at }: Shape<"GridView">, lengths: number[]): Wreck[] {
  const sunk = sunk_at.flatMap((square, ship) => (square === null ? [] : { square, ship }));
  let layouts: number[][][] = [[]];
  for (const { square, ship } of sunk) {
    const berths = berthsAmong(hits.slice(0, hits.indexOf(square) + 1), lengths[ship] ?? 0);
    layouts = layouts.flatMap((layout) =>
      berths
        .filter(
          (berth) => berth.includes(square) && !layout.flat().some((at) => berth.includes(at)),
        )
        .map((berth) => [...layout, berth]),
    );
  }
  // A liar's answers fit no layout.
  return (layouts[0] ?? []).map((squares, index) => ({
    ship: sunk[index]?.ship ?? 0,
    squares,
    isSure: layouts.every((layout) => layout[index] === squares),
  }));
}

function berthsAmong(squares: number[], length: number): number[][] {
  return squares
    .flatMap((first) => [berthAt(first), berthAt(first, true)])
    .filter(({ column, isDown }) => isDown || column + length <= SIZE)
    .map((berth) => squaresOf(berth, length))
    .filter((berth) => berth.every((square) => squares.includes(square)));
}
