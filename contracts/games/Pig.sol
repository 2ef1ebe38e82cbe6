// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IForfeits, Standing} from "../interfaces/IForfeits.sol";
import {IRules, Need} from "../interfaces/IRules.sol";
import {Forfeits} from "../libraries/Forfeits.sol";
import {Inputs} from "../libraries/Inputs.sol";
import {Random} from "../libraries/Random.sol";
import {Words} from "../libraries/Words.sol";

/// @title Two-dice Pig
/// @notice Options: players, goal.
contract Pig is IRules, Forfeits {
    using Inputs for bytes;
    using Inputs for uint256[];
    using Random for Random.Stream;
    using Words for bytes;
    using Words for bytes32;

    struct Game {
        Need need;
        uint256 seat;
        uint256 winners;
        uint256 goal;
        bool mustRoll;
        uint256 turnTotal;
        uint256 players;
        bytes32 scores; // four bytes a player
        uint256 out; // one bit a seat; its byte is left off until somebody forfeits
    }

    uint8 private constant ROLL = 0;
    uint8 private constant HOLD = 1;
    uint8 private constant DICE = 2;
    uint256 private constant HEAD_SIZE = 10;

    error MustRollAfterDouble();
    error NothingToHold();
    error NoSuchFace(uint8 face);

    /// @inheritdoc IRules
    function setup(uint256[] calldata options) external pure returns (bytes memory, uint256) {
        options.expectCount(2);
        // slither-disable-next-line uninitialized-local
        Game memory game; // whatever is not set below starts at zero
        game.players = options.within(0, 2, Inputs.MAX_PLAYERS);
        game.goal = options.within(1, 1, Inputs.MAX_GOAL);
        return (_encode(game), game.players);
    }

    /// @inheritdoc IRules
    function play(
        bytes calldata encoded,
        bytes calldata action
    ) external pure returns (bytes memory) {
        Game memory game = _decode(encoded);
        uint8 verb = action.verb(DICE + 1);
        if (verb == DICE) {
            action.expect(2, Need.Chance, game.need);
            _land(game, _face(action[1]), _face(action[2]));
        } else {
            action.expect(0, Need.Move, game.need);
            if (verb == ROLL) game.need = Need.Chance;
            else _hold(game);
        }
        return _encode(game);
    }

    /// @inheritdoc IRules
    function draw(bytes calldata encoded, bytes32 word) external pure returns (bytes memory) {
        Game memory game = _decode(encoded);
        require(game.need == Need.Chance, NotDue(game.need));
        Random.Stream memory stream = Random.Stream(word);
        uint256 first = stream.below(6) + 1;
        _land(game, first, stream.below(6) + 1);
        return _encode(game);
    }

    /// @inheritdoc IRules
    function report(
        bytes calldata encoded
    ) external pure returns (uint256[] memory scores, uint256 verbs) {
        Game memory game = _decode(encoded);
        if (game.need == Need.Move) {
            verbs = 1 << ROLL;
            if (game.turnTotal > 0 && !game.mustRoll) verbs |= 1 << HOLD;
        }
        scores = new uint256[](game.players);
        for (uint256 i = 0; i < scores.length; ++i) scores[i] = _score(game, i);
    }

    /// @inheritdoc IForfeits
    function standing(
        bytes calldata encoded,
        uint256 seat
    ) public pure override returns (Standing) {
        Game memory game = _decode(encoded);
        require(seat < game.players, NoSuchSeat(seat));
        return
            game.need == Need.Over || _isOut(game, seat)
                ? _result(encoded, seat)
                : Standing.Playing;
    }

    function _putOut(
        bytes calldata encoded,
        uint256 seat
    ) internal pure override returns (bytes memory) {
        Game memory game = _decode(encoded);
        game.out |= 1 << seat;
        if (game.need == Need.Over && game.winners != 1 << seat) return _encode(game);

        uint256 stillIn = ((1 << game.players) - 1) & ~game.out;
        if (stillIn == 0 || stillIn & (stillIn - 1) == 0) {
            (game.need, game.winners, game.turnTotal) = (Need.Over, stillIn, 0);
            return _encode(game);
        }
        if (game.need == Need.Over || _isOut(game, game.seat)) {
            (game.need, game.winners) = (Need.Move, 0);
        }
        if (_isOut(game, game.seat)) _passTurn(game);
        return _encode(game);
    }

    function _land(Game memory game, uint256 first, uint256 second) private pure {
        game.need = Need.Move;
        if (first == 1 || second == 1) {
            if (first == second) _bank(game, 0);
            _passTurn(game);
        } else {
            game.turnTotal += first + second;
            game.mustRoll = first == second;
        }
    }

    function _hold(Game memory game) private pure {
        require(!game.mustRoll, MustRollAfterDouble());
        require(game.turnTotal > 0, NothingToHold());
        uint256 score = _score(game, game.seat) + game.turnTotal;
        _bank(game, score);
        if (score >= game.goal) {
            game.need = Need.Over;
            game.winners = 1 << game.seat;
        }
        _passTurn(game);
    }

    function _passTurn(Game memory game) private pure {
        game.turnTotal = 0;
        game.mustRoll = false;
        do game.seat = (game.seat + 1) % game.players; while (_isOut(game, game.seat));
    }

    function _isOut(Game memory game, uint256 seat) private pure returns (bool) {
        return (game.out >> seat) & 1 == 1;
    }

    function _face(bytes1 die) private pure returns (uint8 face) {
        face = uint8(die);
        require(face >= 1 && face <= 6, NoSuchFace(face));
    }

    function _score(Game memory game, uint256 seat) private pure returns (uint256) {
        return game.scores.field(4 * seat, 4);
    }

    function _bank(Game memory game, uint256 score) private pure {
        game.scores = game.scores.with(4 * game.seat, 4, score);
    }

    function _decode(bytes calldata data) private pure returns (Game memory game) {
        bytes32 head = data.wordAt(0);
        game.need = Need(head.field(0, 1));
        game.seat = head.field(1, 1);
        game.winners = head.field(2, 1);
        game.goal = head.field(3, 2);
        game.mustRoll = head.field(5, 1) != 0;
        game.turnTotal = head.field(6, 4);
        uint256 rest = data.length - HEAD_SIZE;
        game.players = rest / 4;
        game.scores = data.wordAt(HEAD_SIZE);
        if (rest % 4 != 0) game.out = uint8(data[data.length - 1]);
    }

    function _encode(Game memory game) private pure returns (bytes memory data) {
        bytes32 head =
            Words.place(uint256(game.need), 0, 1) |
                Words.place(game.seat, 1, 1) |
                Words.place(game.winners, 2, 1) |
                Words.place(game.goal, 3, 2) |
                Words.place(game.mustRoll ? 1 : 0, 5, 1) |
                Words.place(game.turnTotal, 6, 4);
        data = Words.buffer(HEAD_SIZE + 4 * Inputs.MAX_PLAYERS + 1);
        data.append(head, HEAD_SIZE);
        data.append(game.scores, 4 * game.players);
        if (game.out != 0) data.append(Words.place(game.out, 0, 1), 1);
    }
}
