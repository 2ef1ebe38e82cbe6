import {
  bedPath,
  CLOCKWISE,
  type Landing,
  landingName,
  point,
  RINGS,
  spot,
  WEDGE,
} from "./geometry";

export interface Stuck {
  landing: Landing;
  seed: number;
}

export function Dartboard({ darts, seat }: { darts: Stuck[]; seat: number }) {
  const landed = darts.map(({ landing }) => landingName(landing)).join(", ") || "no darts";
  return (
    <svg
      class="dartboard"
      viewBox="-228 -228 456 456"
      role="img"
      aria-label={`Dartboard: ${landed}`}
    >
      <circle class="surround" r="225" />
      {CLOCKWISE.map((section, index) => {
        const [x, y] = point(197, index * WEDGE);
        return (
          <g class={index % 2 ? "light" : "dark"} data-section={section}>
            <path class="single" d={bedPath(index, [RINGS.innerSingle[0], RINGS.outerSingle[1]])} />
            <path class="triple" d={bedPath(index, RINGS.triple)} />
            <path class="double" d={bedPath(index, RINGS.double)} />
            <text x={x} y={y + 9}>
              {section}
            </text>
          </g>
        );
      })}
      <circle class="outer-bull" r={RINGS.outerBull[1]} />
      <circle class="inner-bull" r={RINGS.innerBull[1]} />
      {darts.map(({ landing, seed }) => (
        <g key={`${seat} ${seed}`} transform={`translate(${spot(landing, seed).join(" ")})`}>
          <g class={`dart seat-${seat}`}>
            <path class="shaft" d="M0 0L30-30" />
            <path class="barrel" d="M7-7L17-17" />
            <path class="flight" d="M23-23l1-16 11-8 0 12 12 0-8 11z" />
            <circle r="3.6" />
          </g>
        </g>
      ))}
    </svg>
  );
}
