import { battleship } from "./battleship/screen";
import { blackjack } from "./blackjack/screen";
import { darts } from "./darts/screen";
import { morra } from "./morra";
import { pig } from "./pig";
import { plain } from "./plain";
import type { Screen } from "./screen";

const OWN = { pig, darts, battleship, blackjack, morra };
// A table's views are all of its own game, which the types of its messages cannot say.
const SCREENS = new Map<string | null, unknown>(Object.entries(OWN)) as Map<string | null, Screen>;

/** A game without a screen of its own gets the plain one, as does any with `?plain`. */
export function screenFor(game: string | null): Screen {
  return (!new URLSearchParams(location.search).has("plain") && SCREENS.get(game)) || plain;
}
