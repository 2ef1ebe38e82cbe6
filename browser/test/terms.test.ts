import assert from "node:assert/strict";
import { about } from "../src/core/about";
import type { Game, Snapshot } from "../src/core/types";
import { termsOf } from "../src/table/terms";

describe("a table's terms", () => {
  before(() => about.games.push({ name: "blackjack", has_chips: true } as Game));
  after(() => about.games.pop());

  it("call chips practice only where the site itself hosts", () => {
    const table = { game: "blackjack", options: {}, own_chips: false } as Snapshot;
    assert.equal(termsOf({ ...table, is_joined: false }), "No clock · Practice chips");
    assert.equal(termsOf({ ...table, is_joined: true }), "No clock");
  });
});
