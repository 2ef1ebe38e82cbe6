// One seat's waters: the shots at them, and whichever ships may be shown.
import { about } from "../../core/about";
import { classes } from "../../core/controls";
import type { Shape } from "../../core/types";
import { capitalised } from "../../core/words";
import { Hull, lying, Sea } from "./art";
import { ARROWS, berthAt, berthOf, ROWS, SIZE, snapped, squareName, squaresOf } from "./grid";
import { wrecksOf } from "./wrecks";

export interface Aiming {
  square: number | null;
  aim: (square: number) => void;
  fire: () => void;
}

interface BoardProps {
  title: string;
  shots: Shape<"GridView">;
  ships: number[][];
  isFront: boolean;
  /** The square of the latest shot, and of one still in the air. */
  latest: number | null;
  incoming: number | null;
  heat: number[];
  aiming: Aiming | null;
}

export function Board(props: BoardProps) {
  const { title, shots, ships, isFront, aiming } = props;
  const lengths = about.ships.map(({ length }) => length);
  const shown = ships.length
    ? ships.map((squares, ship) => ({ ship, squares, isSure: true }))
    : wrecksOf(shots, lengths);
  return (
    <div class={`board ${isFront ? "front" : "back"}`}>
      <h2>{title}</h2>
      <Sea>
        {shown.map(({ ship, squares, isSure }) => (
          <div
            key={ship}
            class={classes("ship", { sunk: shots.sunk_at[ship] !== null, unsure: !isSure })}
            style={lying(berthOf(squares), squares.length)}
          >
            <Hull ship={ship} />
          </div>
        ))}
        <div
          class={classes("squares", { aimable: aiming })}
          role={aiming ? "grid" : "table"}
          aria-label={title}
          onKeyDown={(event: KeyboardEvent) => aiming && steer(aiming, event)}
        >
          {[...ROWS].map((_, row) => (
            <div role="row">
              {squaresOf(berthAt(row * SIZE), SIZE).map((square) => (
                <Square {...props} square={square} />
              ))}
            </div>
          ))}
        </div>
      </Sea>
      <ul class="fleet" aria-label={`${title}: ships`}>
        {about.ships.map(({ name, length }, ship) => (
          <li
            class={classes("", { sunk: shots.sunk_at[ship] !== null })}
            style={{ "--length": length }}
            title={capitalised(name)}
          >
            <Hull ship={ship} />
            <span class="unseen">
              {name}, {shots.sunk_at[ship] === null ? "afloat" : "sunk"}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Square(props: BoardProps & { square: number }) {
  const { square, shots, ships, heat, aiming } = props;
  const [hit, miss] = [shots.hits.includes(square), shots.misses.includes(square)];
  const sank = about.ships[shots.sunk_at.indexOf(square)];
  const holds = about.ships[ships.findIndex((squares) => squares.includes(square))];
  const chance = heat[square] ?? 0;
  const state = [
    holds?.name,
    hit && "hit",
    miss && "miss",
    sank && `sank the ${sank.name}`,
    chance && `${Math.round(100 * chance)}% likely`,
  ];
  const aimed = square === (props.incoming ?? aiming?.square) && !hit && !miss;
  return (
    <div
      role={aiming ? "gridcell" : "cell"}
      class={classes("square", { hit, miss, sank, aimed, latest: square === props.latest })}
      style={{ "--heat": chance && chance / Math.max(...heat) }}
      aria-label={[squareName(square), ...state.filter(Boolean)].join(", ")}
      aria-selected={aiming ? square === aiming.square : undefined}
      tabIndex={aiming ? (square === (aiming.square ?? 0) ? 0 : -1) : undefined}
      onFocus={() => aiming?.aim(square)}
      onClick={() => aiming?.aim(square)}
    />
  );
}

function steer(aiming: Aiming, event: KeyboardEvent): void {
  const step = ARROWS[event.key];
  if (!step && event.key !== "Enter") return;
  event.preventDefault();
  if (!step) return aiming.fire();
  const { column, row } = berthAt(aiming.square ?? 0);
  const [next = 0] = squaresOf(
    snapped({ column: column + step[0], row: row + step[1], isDown: false }, 1),
    1,
  );
  (event.currentTarget as Element).querySelectorAll<HTMLElement>(".square")[next]?.focus();
}
