// A blackjack view, and what it says in words.
import type { Played, Shape } from "../../core/types";
import { money, signedMoney } from "../../core/words";

export type BlackjackView = Shape<"BlackjackView">;
export type Cards = Shape<"HandView">;
export type Payment = Shape<"PaymentView">;

export const OUTCOMES = {
  natural: "Blackjack",
  win: "Win",
  push: "Push",
  lose: "Lose",
  bust: "Bust",
  "dealer natural": "Dealer blackjack",
};
const RANKS: Record<string, string> = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const SUITS: Record<string, string> = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
const VERBS: Record<string, string> = { decline: "declines insurance", insure: "takes insurance" };

export function cardName([rank = "", suit = ""]: string): string {
  return `${RANKS[rank] ?? rank} of ${SUITS[suit]}`;
}

export function totalOf({ total, soft }: Cards): string {
  return soft && total < 21 ? `Soft ${total}` : String(total);
}

export function sideBets({ insurance, pairs, pair_name }: Payment): string[] {
  return [
    ...(pairs ? [`${pairs > 0 ? pair_name : "pairs"} ${signedMoney(pairs)}`] : []),
    ...(insurance ? [`insurance ${signedMoney(insurance)}`] : []),
  ];
}

function paid(payment: Payment, names: string[]): string {
  const hands = payment.hands.map(
    ({ hand, outcome, amount }) =>
      `${OUTCOMES[outcome].toLowerCase()} with ${hand.total}, ${signedMoney(amount)}`,
  );
  return `${names[payment.seat]}: ${[...hands, ...sideBets(payment)].join("; ")}.`;
}

/** `before` is the view that the event changed, if it is known: it tells who got the card. */
export function sentence(
  { seat, words, view }: Played<BlackjackView>,
  names: string[],
  before?: BlackjackView,
): string {
  const [verb = "", argument = "", , pairs] = words.split(" ");
  if (seat !== null) {
    if (verb !== "bet") return `${names[seat]} ${VERBS[verb] ?? `${verb}s`}.`;
    return `${names[seat]} bets ${money(+argument)}${pairs ? ` and ${money(+pairs)} on pairs` : ""}.`;
  }
  const card = cardName(argument);
  if (view.phase === "bets") {
    const payments = view.last_payments.map((payment) => paid(payment, names));
    return [`Dealer: ${card}, making ${view.last_dealer.total}.`, ...payments].join("\n");
  }
  if (!before) return `Dealt: ${card}.`;
  for (const [index, { hands }] of view.players.entries()) {
    const had = before.players[index]?.hands;
    const grown = hands.find(({ cards }, at) => cards.length > (had?.[at]?.cards.length ?? 0));
    if (grown) return `${names[index]}: ${card}, making ${totalOf(grown).toLowerCase()}.`;
  }
  return `Dealer: ${card}, making ${totalOf(view.dealer).toLowerCase()}.`;
}
