import assert from "node:assert/strict";
import {
  berthAt,
  berthOf,
  parsePlace,
  parseSquare,
  placeWords,
  snapped,
  squareName,
  squaresOf,
} from "../src/screens/battleship/grid";
import { type BattleshipView, sinkingWords, underFire } from "../src/screens/battleship/screen";
import { wrecksOf } from "../src/screens/battleship/wrecks";
import { watched } from "../src/screens/screen";

const NAMES = ["North", "South"];

describe("the Battleship grid", () => {
  it("names squares from A1 to J10", () => {
    assert.deepEqual([0, 9, 16, 99].map(squareName), ["A1", "A10", "B7", "J10"]);
    assert.deepEqual(["A10", "J10"].map(parseSquare), [9, 99]);
  });

  it("writes a fleet in the words that it read", () => {
    const words = "place A1h B10v C1h D1h I9v";
    assert.equal(placeWords(parsePlace(words)), words);
  });

  it("finds a ship's berth from its squares", () => {
    assert.deepEqual(squaresOf(berthAt(19, true), 3), [19, 29, 39]);
    assert.deepEqual(berthOf([19, 29, 39]), { column: 9, row: 1, isDown: true });
  });

  it("snaps to the nearest square that keeps the whole ship on the grid", () => {
    assert.deepEqual(snapped({ column: 2.4, row: 6.6, isDown: false }, 3), berthAt(72));
    assert.deepEqual(snapped({ column: 8, row: -3, isDown: false }, 5), berthAt(5));
    assert.deepEqual(snapped({ column: 12, row: 9, isDown: true }, 4), berthAt(69, true));
  });
});

describe("a battle", () => {
  it("words a sinking for the shooter, the owner and an onlooker", () => {
    assert.deepEqual(
      [[0], [1], []].map((ours) => sinkingWords("submarine", 1, ours, NAMES)),
      [
        "South: “You sunk my submarine!”",
        "North sunk your submarine!",
        "North sunk South’s submarine!",
      ],
    );
  });

  it("turns the boards only once a shot has been seen", () => {
    const view = { to_move: 1, last_shot: { shooter: 0, square: 5 } } as BattleshipView;
    const scene = watched(view, NAMES, {
      type: "played",
      how: null,
      step: 9,
      seat: 1,
      words: "answer hit",
      view,
    });
    assert.equal(underFire(scene), 1);
    assert.equal(underFire({ ...scene, isSettled: true }), 0);
  });
});

describe("a sunk ship", () => {
  const wrecks = (hits: number[], ...sunk_at: (number | null)[]) =>
    wrecksOf({ hits, misses: [], sunk_at }, [3, 2]).map(({ squares, isSure }) => [squares, isSure]);

  it("lies on the hits that came before its sinking, and not around an edge", () => {
    assert.deepEqual(wrecks([10, 8, 9, 19], null, 9), [[[8, 9], true]]);
  });

  it("is a guess among ships that touch, until another sinking settles it", () => {
    assert.deepEqual(wrecks([0, 2, 1], null, 1), [[[0, 1], false]]);
    assert.deepEqual(wrecks([0, 2, 1, 10, 20], 20, 1), [
      [[0, 10, 20], true],
      [[1, 2], true],
    ]);
  });

  it("is not drawn for answers that no fleet gives", () => {
    assert.deepEqual(wrecks([5], 5, null), []);
  });
});
