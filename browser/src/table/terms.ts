// A table's terms in plain words.
import { findGame } from "../core/about";
import type { Snapshot, Summary } from "../core/types";
import { duration, label } from "../core/words";

const OPTIONS: Record<string, string | undefined> = {
  goal: "Points to win",
  equal_turns: "Both get as many turns",
  decks: "Decks of cards",
};
const UNSAID = ["players", "chips", "close_on_leave"];

export function optionLabel(name: string): string {
  return OPTIONS[name] ?? label(name);
}

export function clockOf({ seconds_per_move: seconds }: Summary): string {
  return seconds ? `${duration(seconds)} for each move` : "No clock";
}

export function termsOf(table: Snapshot, clock = clockOf(table)): string {
  const chosen = Object.entries(table.options)
    .filter(([name, value]) => value !== false && !UNSAID.includes(name))
    .map(([name, value]) =>
      value === true
        ? optionLabel(name)
        : `${optionLabel(name)}: ${String(value)}`.replaceAll(" ", "\u00a0"),
    );
  // A joiner is not told whether the host's site keeps the chips.
  const isStakeKnown = findGame(table.game)?.has_chips && !table.is_joined;
  const chips = isStakeKnown && (table.own_chips ? "Own chips" : "Practice chips");
  const mode = table.mode === "chain" && "Every move on Ethereum";
  return [clock, chips, ...chosen, mode].filter(Boolean).join(" · ");
}
