// Each game's picture, made from its own pieces.
import type { ComponentChildren } from "preact";
import { picture } from "../core/about";
import { Hull } from "../screens/battleship/art";
import { Card, Stack } from "../screens/blackjack/pieces";
import { Dartboard } from "../screens/darts/board";
import { Fingers } from "../screens/morra";

const die = (face: number) => <img src={picture(`die-${face}`)} alt="" />;

const COVERS = new Map<string, () => ComponentChildren>([
  ["pig", () => [die(5), die(1)]],
  [
    "darts",
    () => <Dartboard seat={0} darts={[{ landing: { section: 20, multiplier: 3 }, seed: 1 }]} />,
  ],
  ["battleship", () => [1, 2, 4].map((ship) => <Hull ship={ship} />)],
  ["blackjack", () => [<Card card="AS" />, <Card card="KH" />, <Stack amount={180} />]],
  ["morra", () => [<Fingers count={1} />, <Fingers count={2} />]],
  ["even-or-odd", () => [0, 1, 2].map((number) => <span class="token">{number}</span>)],
]);

export function Cover({ game }: { game: string }) {
  return (
    <div class={`cover cover-${game}`} aria-hidden="true">
      {COVERS.get(game)?.() ?? <img src={picture("icon")} alt="" />}
    </div>
  );
}
