import assert from "node:assert/strict";
import { chipsFor } from "../src/screens/blackjack/pieces";
import { type BlackjackView, sentence } from "../src/screens/blackjack/view";

const cards = (total: number, ...cards: string[]) => ({
  cards,
  total,
  soft: false,
  doubled: false,
});
const playing = (...hands: object[]) =>
  ({ phase: "play", players: [{ hands }], dealer: cards(9, "9C") }) as BlackjackView;
const told = (
  words: string,
  view: BlackjackView,
  before?: BlackjackView,
  seat: number | null = null,
) => sentence({ type: "played", step: 1, seat, words, view, how: null }, ["North"], before);

describe("blackjack", () => {
  it("stacks the fewest chips, up to a stack's height", () => {
    assert.deepEqual(chipsFor(131), [100, 25, 5, 1]);
    assert.equal(chipsFor(1e12).length, 7);
  });

  it("tells a bet with its side bet", () => {
    assert.equal(
      told("bet 1000 pairs 5", playing(), undefined, 0),
      "North bets $1,000 and $5 on pairs.",
    );
  });

  it("tells which split hand a card went to", () => {
    const first = cards(18, "8S", "KD");
    const [before, after] = [playing(first, cards(8, "8H")), playing(first, cards(11, "8H", "3C"))];
    assert.equal(told("card 3C", after, before), "North: 3 of clubs, making 11.");
  });

  it("tells each payment to the half chip", () => {
    const hands = [{ hand: cards(21, "AS", "KS"), outcome: "natural", amount: 7.5 }];
    const last_payments = [{ seat: 0, hands, insurance: -2.5, pairs: 0 }];
    const view = {
      phase: "bets",
      last_dealer: cards(20, "AD", "9H"),
      last_payments,
    } as BlackjackView;
    assert.equal(
      told("card 9H", view),
      "Dealer: 9 of hearts, making 20.\nNorth: blackjack with 21, +$7.50; insurance −$2.50.",
    );
  });
});
