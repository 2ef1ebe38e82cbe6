// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IRules, Need} from "../interfaces/IRules.sol";
import {Dart} from "../libraries/Dart.sol";
import {Forfeits} from "../libraries/Forfeits.sol";
import {Inputs} from "../libraries/Inputs.sol";
import {Random} from "../libraries/Random.sol";
import {Words} from "../libraries/Words.sol";

/// @title Darts: a race to the goal, three darts a turn
/// @notice Options: goal, equal turns (0 or 1).
contract Darts is IRules, Forfeits {
    using Dart for Dart.Landing;
    using Inputs for bytes;
    using Inputs for uint256[];
    using Words for bytes;
    using Words for bytes32;

    struct Game {
        Need need;
        uint256 seat;
        uint256 winners;
        uint256 goal;
        bool equalTurns;
        uint256 dartsInHand;
        uint256[2] scores;
    }

    uint8 private constant THROW = 0;
    uint8 private constant DART = 1;
    uint256 private constant GAME_SIZE = 15;

    error NotOnTheBoard(uint8 section, uint8 multiplier);

    /// @inheritdoc IRules
    function setup(uint256[] calldata options) external pure returns (bytes memory, uint256) {
        options.expectCount(2);
        // slither-disable-next-line uninitialized-local
        Game memory game; // whatever is not set below starts at zero
        game.goal = options.within(0, 1, Inputs.MAX_GOAL);
        game.equalTurns = options.within(1, 0, 1) == 1;
        return (_encode(game), 2);
    }

    /// @inheritdoc IRules
    function play(
        bytes calldata encoded,
        bytes calldata action
    ) external pure returns (bytes memory) {
        Game memory game = _decode(encoded);
        if (action.verb(DART + 1) == THROW) {
            action.expect(0, Need.Move, game.need);
            game.need = Need.Chance;
            game.dartsInHand = 3;
        } else {
            action.expect(2, Need.Chance, game.need);
            Dart.Landing memory landing = Dart.Landing(uint8(action[1]), uint8(action[2]));
            require(landing.isOnBoard(), NotOnTheBoard(landing.section, landing.multiplier));
            _land(game, landing);
        }
        return _encode(game);
    }

    /// @inheritdoc IRules
    function draw(bytes calldata encoded, bytes32 word) external pure returns (bytes memory) {
        Game memory game = _decode(encoded);
        require(game.need == Need.Chance, NotDue(game.need));
        Random.Stream memory stream = Random.Stream(word);
        while (game.need == Need.Chance) _land(game, Dart.throwAtRandom(stream));
        return _encode(game);
    }

    /// @inheritdoc IRules
    function report(
        bytes calldata encoded
    ) external pure returns (uint256[] memory scores, uint256 verbs) {
        Game memory game = _decode(encoded);
        scores = new uint256[](2);
        (scores[0], scores[1]) = (game.scores[0], game.scores[1]);
        verbs = game.need == Need.Move ? 1 << THROW : 0;
    }

    function _land(Game memory game, Dart.Landing memory landing) private pure {
        game.scores[game.seat] += landing.points();
        if (--game.dartsInHand > 0) return;
        game.winners = _winners(game);
        game.need = game.winners == 0 ? Need.Move : Need.Over;
        game.seat = 1 - game.seat;
    }

    function _winners(Game memory game) private pure returns (uint256) {
        (uint256 first, uint256 second) = (game.scores[0], game.scores[1]);
        if (game.equalTurns && game.seat == 0) return 0;
        if (first == second || (first < game.goal && second < game.goal)) return 0;
        return first > second ? 1 : 2;
    }

    function _decode(bytes calldata data) private pure returns (Game memory game) {
        bytes32 word = data.wordAt(0);
        game.need = Need(word.field(0, 1));
        game.seat = word.field(1, 1);
        game.winners = word.field(2, 1);
        game.goal = word.field(3, 2);
        game.equalTurns = word.field(5, 1) != 0;
        game.dartsInHand = word.field(6, 1);
        (game.scores[0], game.scores[1]) = (word.field(7, 4), word.field(11, 4));
    }

    function _encode(Game memory game) private pure returns (bytes memory data) {
        bytes32 word =
            Words.place(uint256(game.need), 0, 1) |
                Words.place(game.seat, 1, 1) |
                Words.place(game.winners, 2, 1) |
                Words.place(game.goal, 3, 2) |
                Words.place(game.equalTurns ? 1 : 0, 5, 1) |
                Words.place(game.dartsInHand, 6, 1) |
                Words.place(game.scores[0], 7, 4) |
                Words.place(game.scores[1], 11, 4);
        data = Words.buffer(GAME_SIZE);
        data.append(word, GAME_SIZE);
    }
}
