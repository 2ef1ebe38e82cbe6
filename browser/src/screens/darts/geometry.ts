// A regulation board, in millimetres from its centre, with y pointing down.

import type { Shape } from "../../core/types";

/** Its section is 1 to 20, or `BULL`. */
export type Landing = Shape<"Landing">;

export const BULL = 25;
export const CLOCKWISE = [20, 1, 18, 4, 13, 6, 10, 15, 2, 17, 3, 19, 7, 16, 8, 11, 14, 9, 12, 5];
export const RINGS = {
  innerBull: [0, 6.35],
  outerBull: [6.35, 15.9],
  innerSingle: [15.9, 99],
  triple: [99, 107],
  outerSingle: [107, 162],
  double: [162, 170],
} as const;
export const WEDGE = 18;

/** Degrees are clockwise from the top. */
export function point(radius: number, degrees: number): [x: number, y: number] {
  const angle = (degrees * Math.PI) / 180;
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
}

export function bedPath(index: number, [inner, outer]: readonly [number, number]): string {
  const at = (radius: number, side: number) =>
    point(radius, (index + side / 2) * WEDGE)
      .map((each) => each.toFixed(2))
      .join(" ");
  return (
    `M${at(outer, -1)}A${outer} ${outer} 0 0 1 ${at(outer, 1)}` +
    `L${at(inner, 1)}A${inner} ${inner} 0 0 0 ${at(inner, -1)}z`
  );
}

/** A spot well inside the landing's bed. Every screen picks the same one for the same `seed`. */
export function spot({ section, multiplier }: Landing, seed: number): [x: number, y: number] {
  const [along, across] = [(seed * 0.618034) % 1, (seed * 0.414214) % 1];
  const single = seed % 3 ? RINGS.outerSingle : RINGS.innerSingle;
  const rings =
    section === BULL ? [RINGS.outerBull, RINGS.innerBull] : [single, RINGS.double, RINGS.triple];
  const [inner, outer] = rings[multiplier - 1] ?? single;
  const degrees =
    section === BULL ? 360 * across : (CLOCKWISE.indexOf(section) + 0.6 * (across - 0.5)) * WEDGE;
  return point(inner + (outer - inner) * (0.3 + 0.4 * along), degrees);
}

export function landingName({ section, multiplier }: Landing): string {
  if (section === BULL) return multiplier === 2 ? "bullseye" : "outer bull";
  return `${["single", "double", "triple"][multiplier - 1]} ${section}`;
}
