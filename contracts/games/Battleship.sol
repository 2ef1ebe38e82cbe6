// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IRules, ISecretRules, Need} from "../interfaces/IRules.sol";
import {Forfeits} from "../libraries/Forfeits.sol";
import {Inputs} from "../libraries/Inputs.sol";
import {Random} from "../libraries/Random.sol";
import {Words} from "../libraries/Words.sol";
import {Fleet} from "./battleship/Fleet.sol";

/// @title Battleship with sealed fleets
/// @notice No options. Every answer is only a claim, until the winner opens their fleet.
contract Battleship is ISecretRules, Forfeits {
    using Inputs for bytes;
    using Inputs for uint256[];
    using Random for Random.Stream;
    using Words for bytes;
    using Words for bytes32;

    // What one seat has claimed about the shots at its own grid.
    struct Grid {
        uint256 fired;
        uint256 missCount;
        uint256 hitCount;
        uint256 hits; // the squares that were hit, a byte each, the first hit lowest
        uint256 sunkAt; // a byte a ship: the number of the hit that sank it, or 0
    }

    struct Game {
        Need need;
        uint256 seat;
        uint256 winners;
        uint256 target; // the square of the latest shot
        Grid[2] grids;
    }

    uint8 private constant PLACE = 0;
    uint8 private constant TOSS = 1;
    uint8 private constant FIRE = 2;
    uint8 private constant ANSWER = 3;

    uint8 private constant MISS = 0;
    uint8 private constant SUNK = 2; // plus the ship's number; 1 is a plain hit

    uint256 private constant HEAD_SIZE = 4;
    uint256 private constant GRID_SIZE = 37;

    error ShipOffTheGrid(uint8 ship);
    error ShipsOverlap(uint8 ship);
    error NoSuchSide(uint8 seat);
    error NoSuchSquare(uint8 square);
    error AlreadyFiredAt(uint8 square);
    error NoSuchAnswer(uint8 answer);
    error TooManyMisses();
    error AlreadySunk(uint8 ship);

    /// @inheritdoc IRules
    function setup(uint256[] calldata options) external pure returns (bytes memory, uint256) {
        options.expectCount(0);
        // slither-disable-next-line uninitialized-local
        Game memory game; // whatever is not set below starts at zero
        game.need = Need.Seal;
        return (_encode(game), 2);
    }

    /// @inheritdoc IRules
    function play(
        bytes calldata encoded,
        bytes calldata action
    ) external pure returns (bytes memory) {
        Game memory game = _decode(encoded);
        uint8 verb = action.verb(ANSWER + 1);
        if (verb == FIRE) {
            action.expect(1, Need.Move, game.need);
            _fire(game, uint8(action[1]));
        } else if (verb == ANSWER) {
            action.expect(1, Need.Answer, game.need);
            _answer(game, uint8(action[1]));
        } else {
            // A fleet is never played in the open: it goes through `seal`.
            require(verb == TOSS, MalformedAction());
            action.expect(1, Need.Chance, game.need);
            _toss(game, uint8(action[1]));
        }
        return _encode(game);
    }

    /// @inheritdoc IRules
    function draw(bytes calldata encoded, bytes32 word) external pure returns (bytes memory) {
        Game memory game = _decode(encoded);
        require(game.need == Need.Chance, NotDue(game.need));
        _toss(game, uint8(Random.Stream(word).below(2)));
        return _encode(game);
    }

    /// @inheritdoc IRules
    function report(
        bytes calldata encoded
    ) external pure returns (uint256[] memory scores, uint256 verbs) {
        Game memory game = _decode(encoded);
        scores = new uint256[](2);
        (scores[0], scores[1]) = (game.grids[1].hitCount, game.grids[0].hitCount);
        if (game.need == Need.Seal) verbs = 1 << PLACE;
        else if (game.need == Need.Move) verbs = 1 << FIRE;
        else if (game.need == Need.Answer) verbs = 1 << ANSWER;
    }

    /// @inheritdoc ISecretRules
    function checkSecret(bytes calldata secret) external pure {
        require(secret.length == Fleet.SHIPS, MalformedAction());
        (uint256[5] memory ships, uint8 placed) = Fleet.layOut(secret);
        if (placed == Fleet.SHIPS) return;
        if (ships[placed] == 0) revert ShipOffTheGrid(placed);
        revert ShipsOverlap(placed);
    }

    /// @inheritdoc ISecretRules
    function seal(bytes calldata encoded) external pure returns (bytes memory) {
        Game memory game = _decode(encoded);
        require(game.need == Need.Seal, NotDue(game.need));
        if (game.seat == 0) game.seat = 1;
        else game.need = Need.Chance;
        return _encode(game);
    }

    /// @inheritdoc ISecretRules
    function open(
        bytes calldata encoded,
        bytes calldata secret
    ) external pure returns (bytes memory) {
        Game memory game = _decode(encoded);
        require(game.need == Need.Open, NotDue(game.need));
        uint256 winner = _isTruthful(game.grids[game.seat], secret) ? game.seat : 1 - game.seat;
        game.winners = 1 << winner;
        game.need = Need.Over;
        return _encode(game);
    }

    function _toss(Game memory game, uint8 first) private pure {
        require(first <= 1, NoSuchSide(first));
        game.seat = first;
        game.need = Need.Move;
    }

    function _fire(Game memory game, uint8 square) private pure {
        require(square < Fleet.SQUARES, NoSuchSquare(square));
        game.seat = 1 - game.seat;
        Grid memory grid = game.grids[game.seat];
        require((grid.fired >> square) & 1 == 0, AlreadyFiredAt(square));
        grid.fired |= 1 << square;
        game.target = square;
        game.need = Need.Answer;
    }

    function _answer(Game memory game, uint8 answer) private pure {
        require(answer < SUNK + Fleet.SHIPS, NoSuchAnswer(answer));
        Grid memory grid = game.grids[game.seat];
        game.need = Need.Move;
        if (answer == MISS) {
            // Otherwise a liar could run the shooter out of squares.
            require(++grid.missCount <= Fleet.SQUARES - Fleet.SHIP_SQUARES, TooManyMisses());
            return;
        }
        grid.hits |= game.target << (8 * grid.hitCount++);
        if (answer >= SUNK) {
            uint8 ship = answer - SUNK;
            require(_byteAt(grid.sunkAt, ship) == 0, AlreadySunk(ship));
            grid.sunkAt |= grid.hitCount << (8 * ship);
        }
        if (grid.hitCount == Fleet.SHIP_SQUARES) {
            game.seat = 1 - game.seat;
            game.need = Need.Open;
        }
    }

    /// @dev Whether the fleet is legal and gives exactly the answers that its owner gave.
    function _isTruthful(Grid memory grid, bytes calldata fleet) private pure returns (bool) {
        if (fleet.length != Fleet.SHIPS) return false;
        (uint256[5] memory ships, uint8 placed) = Fleet.layOut(fleet);
        if (placed < Fleet.SHIPS) return false;

        uint256 trueHits = 0;
        for (uint8 ship = 0; ship < Fleet.SHIPS; ++ship) {
            uint256 afloat = ships[ship];
            uint256 sunkAt = 0;
            for (uint256 i = 0; i < grid.hitCount && afloat != 0; ++i) {
                uint256 square = 1 << _byteAt(grid.hits, i);
                if (afloat & square == 0) continue;
                afloat ^= square;
                ++trueHits;
                if (afloat == 0) sunkAt = i + 1;
            }
            bool hidAHit = afloat & grid.fired != 0;
            if (hidAHit || sunkAt != _byteAt(grid.sunkAt, ship)) return false;
        }
        return trueHits == grid.hitCount;
    }

    function _byteAt(uint256 packed, uint256 index) private pure returns (uint8) {
        return uint8(packed >> (8 * index));
    }

    function _decode(bytes calldata data) private pure returns (Game memory game) {
        bytes32 head = data.wordAt(0);
        game.need = Need(head.field(0, 1));
        game.seat = head.field(1, 1);
        game.winners = head.field(2, 1);
        game.target = head.field(3, 1);
        _decodeGrid(data, HEAD_SIZE, game.grids[0]);
        _decodeGrid(data, HEAD_SIZE + GRID_SIZE, game.grids[1]);
    }

    function _decodeGrid(bytes calldata data, uint256 start, Grid memory grid) private pure {
        bytes32 word = data.wordAt(start);
        grid.fired = word.field(0, 13);
        grid.missCount = word.field(13, 1);
        grid.hitCount = word.field(14, 1);
        grid.hits = word.field(15, 17);
        grid.sunkAt = data.wordAt(start + 32).field(0, Fleet.SHIPS);
    }

    function _encode(Game memory game) private pure returns (bytes memory data) {
        bytes32 head =
            Words.place(uint256(game.need), 0, 1) |
                Words.place(game.seat, 1, 1) |
                Words.place(game.winners, 2, 1) |
                Words.place(game.target, 3, 1);
        data = Words.buffer(HEAD_SIZE + 2 * GRID_SIZE);
        data.append(head, HEAD_SIZE);
        _appendGrid(data, game.grids[0]);
        _appendGrid(data, game.grids[1]);
    }

    function _appendGrid(bytes memory data, Grid memory grid) private pure {
        bytes32 word =
            Words.place(grid.fired, 0, 13) |
                Words.place(grid.missCount, 13, 1) |
                Words.place(grid.hitCount, 14, 1) |
                Words.place(grid.hits, 15, 17);
        data.append(word, 32);
        data.append(Words.place(grid.sunkAt, 0, Fleet.SHIPS), Fleet.SHIPS);
    }
}
