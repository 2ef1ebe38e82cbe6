// A game's end, said to whoever is at the screen.
import type { Ending, View } from "../core/types";
import { listed, money, signedMoney } from "../core/words";
import type { Screen } from "./screen";

export interface Farewell {
  headline: string;
  /** What cut the game short, if anything did. */
  cause: string;
}

interface End {
  /** Null for somebody who has left a game that goes on. */
  ending: Pick<Ending, "how" | "by" | "winners"> | null;
  view: View;
  names: string[];
  /** The scores that the game began with. */
  start: number[];
  ours?: number[];
  /** If known. Whoever has not gone from a finished table plays on at the next. */
  gone?: number[];
}

const CAUSES: Record<string, [you: string, they: string] | undefined> = {
  "timed out": ["ran out of time", "ran out of time"],
  accused: ["were caught cheating", "was caught cheating"],
};

export function farewell(screen: Screen, end: End): Farewell {
  const { ending, names, ours = [] } = end;
  if (ending?.how === "void") return { headline: "The game never got under way", cause: "" };
  // People who share a screen are each called by name.
  const you = ours.length === 1 ? ours[0] : undefined;
  const headline = screen.isForChips ? takings(end, you) : verdict(screen, end, you);
  if (!ending || ending.by === null) return { headline, cause: "" };
  const [yours, theirs] = CAUSES[ending.how] ?? [ending.how, ending.how];
  const cause =
    ending.by === you ? `You ${yours}` : `${names[ending.by] ?? "The dealer"} ${theirs}`;
  return { headline, cause: `${cause}.` };
}

function takings({ ending, view, names, start, gone, ours = [] }: End, you?: number): string {
  const tell = (seat: number) => {
    const chips = view.scores[seat] ?? 0;
    const change = chips - (start[seat] ?? 0);
    const stays = ending?.how === "finished" && gone && !gone.includes(seat);
    const [yours, theirs] = stays ? ["play on", "plays on"] : ["leave", "leaves"];
    const who = seat === you ? `You ${yours}` : `${names[seat]} ${theirs}`;
    return `${who} with ${money(chips)} (${change ? signedMoney(change) : "even"})`;
  };
  return (ours.length ? ours : [...names.keys()]).map(tell).join(". ");
}

function verdict(screen: Screen, { ending, view, names }: End, you?: number): string {
  if (!ending) return "You are out of the game";
  const { winners, how } = ending;
  const [winner] = winners;
  if (winner === undefined) return how === "finished" ? "A draw" : "The game ends with no winner";
  const isYours = you !== undefined && winners.includes(you);
  const isDuel = names.length === 2;
  const named = listed(winners.map((seat) => names[seat] ?? ""));
  const theirs = `${named} ${winners.length > 1 ? "win" : "wins"}`;
  const said = isYours ? "You win" : isDuel && you !== undefined ? "You lose" : theirs;
  if (how !== "finished") return said;
  if (screen.margin) return `${said}: ${screen.margin(view)}`;
  // The reader's own score comes first in a duel. Among more, it is the winner's against theirs.
  const first = isDuel ? (you ?? winner) : winner;
  const others = view.scores.filter((_, seat) => seat !== first);
  const second = isDuel || isYours || you === undefined ? Math.max(...others) : view.scores[you];
  return others.length ? `${said}, ${view.scores[first]}–${second}` : said;
}
