// After a game: the costliest mistakes, and the chance of winning move by move.
import { useEffect, useState } from "preact/hooks";
import { get } from "../core/api";
import { Avatar } from "../core/controls";
import { attempt } from "../core/messages";
import type { Played, Review } from "../core/types";

const [LEFT, WIDTH, TOP, HEIGHT, FULL_WIDTH] = [40, 270, 10, 90, 320];

interface Props {
  names: string[];
  /** In a replay, which the graph and the mistakes then steer. */
  replay?: { events: Played[]; shown: number; seekBefore: (event: number) => void };
}

export function ReviewPanel({ record, names, replay }: Props & { record: string }) {
  const [review, setReview] = useState<Review>();
  useEffect(() => attempt(async () => setReview(await get(`/records/${record}/review`))), [record]);
  if (!review) return null;
  return (
    <section class="panel review" aria-label="Review" tabIndex={0}>
      {review.chances.length > 1 && <Chances chances={review.chances} {...{ names, replay }} />}
      <div>
        <h2>Costliest mistakes</h2>
        {!review.mistakes.length && <p class="note">None: every decision was the best one.</p>}
        <ul class="list">
          {review.mistakes.map(({ at, seat, sentence }) => (
            <li>
              <Avatar name={names[seat] ?? ""} seat={seat} />
              <span>
                <b>{names[seat]}</b> {sentence}
              </span>
              {replay && (
                <button class="button" onClick={() => replay.seekBefore(at)}>
                  Show
                </button>
              )}
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}

function Chances({ chances, names, replay }: Props & { chances: number[][] }) {
  const last = chances.length - 1;
  const y = (chance: number) => TOP + HEIGHT * (1 - chance);
  const x = (move: number) => LEFT + (WIDTH * move) / last;
  const line = (seat: number) => chances.map((all, move) => `${x(move)},${y(all[seat] ?? 0)}`);
  // The graph has a point before each decision, and one at the end.
  const decisions =
    replay?.events.flatMap(({ seat, how }, index) => (seat === null || how ? [] : index)) ?? [];
  const now = replay && Math.min(last, decisions.filter((index) => index <= replay.shown).length);
  const onClick = (event: MouseEvent) => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const across = ((FULL_WIDTH * (event.clientX - box.left)) / box.width - LEFT) / WIDTH;
    replay?.seekBefore(decisions[Math.max(0, Math.round(across * last))] ?? Infinity);
  };
  return (
    <div>
      <h2>Chance of winning</h2>
      <svg
        class={replay ? "chart steers" : "chart"}
        viewBox={`0 0 ${FULL_WIDTH} 110`}
        role="img"
        aria-label="Chance of winning, move by move"
        onClick={onClick}
      >
        {[0, 0.5, 1].map((chance) => (
          <g>
            <path d={`M${LEFT} ${y(chance)}h${WIDTH}`} />
            <text x={LEFT - 6} y={y(chance) + 4}>{`${100 * chance}%`}</text>
          </g>
        ))}
        {names.map((_, seat) => (
          <polyline class={`seat-${seat}`} points={line(seat).join(" ")} />
        ))}
        {now !== undefined && <path class="now" d={`M${x(now)} ${TOP}v${HEIGHT}`} />}
      </svg>
      <ul class="legend">
        {names.map((name, seat) => (
          <li class={`seat-${seat}`}>{name}</li>
        ))}
      </ul>
    </div>
  );
}
