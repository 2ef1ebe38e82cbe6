// The ships from above, and the ruled sea that they lie on.
import { about } from "../../core/about";
import type { Parent } from "../../core/controls";
import { type Berth, ROWS } from "./grid";

const turret = (x: number, aim: number) =>
  `M${x - 4} 10a4 4 0 1 0 8 0a4 4 0 1 0-8 0m${4 + 3 * aim} -1h${7 * aim}v2h${-7 * aim}z`;
const DRAWINGS = [
  {
    hull: "M3 5l9-3h66l19 5v6l-19 5H12l-9-3z",
    deck: "M56 13h17v4H56zM10 9.5h10v1H10zm16 0h10v1H26zm16 0h10v1H42zm16 0h10v1H58zm16 0h10v1H74z",
  },
  {
    hull: "M8 3h44q18 1 26 7-8 6-26 7H8a7 7 0 0 1 0-14z",
    deck: `M28 6h16v8H28z${turret(18, -1)}${turret(54, 1)}`,
  },
  {
    hull: "M2 4l6 4q8-3 18-3h24a7 5 0 0 1 0 10H26q-10 0-18-3l-6 4z",
    deck: "M30 7.5h9a2.5 2.5 0 0 1 0 5h-9a2.5 2.5 0 0 1 0-5z",
  },
  {
    hull: "M3 5l3-1h30q15 1 22 6-7 5-22 6H6l-3-1z",
    deck: `M9 8h5v4H9zm9-1h13v6H18z${turret(39, 1)}`,
  },
  { hull: "M3 4h18q12 1 17 6-5 5-17 6H3z", deck: "M10 7h11l4 3-4 3H10z" },
];

export function lengthOf(ship: number): number {
  return about.ships[ship]?.length ?? 0;
}

export function Hull({ ship }: { ship: number }) {
  return (
    <svg class="hull" viewBox={`0 0 ${20 * lengthOf(ship)} 20`} aria-hidden="true">
      <path d={DRAWINGS[ship]?.hull} />
      <path class="deck" d={DRAWINGS[ship]?.deck} />
    </svg>
  );
}

export function lying({ column, row, isDown }: Berth, length: number) {
  return {
    "--column": column,
    "--row": row,
    "--length": length,
    "--turn": isDown ? "90deg" : "0deg",
  };
}

export function Sea({ children }: Parent) {
  return (
    <div class="sea">
      <div class="numbers" aria-hidden="true">
        {[...ROWS].map((_, index) => (
          <span>{index + 1}</span>
        ))}
      </div>
      <div class="letters" aria-hidden="true">
        {[...ROWS].map((letter) => (
          <span>{letter}</span>
        ))}
      </div>
      <div class="water">{children}</div>
    </div>
  );
}
