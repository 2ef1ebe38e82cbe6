// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IForfeits, Standing} from "@parlour/contracts/interfaces/IForfeits.sol";
import {IRules, ISecretRules, Need} from "@parlour/contracts/interfaces/IRules.sol";
import {Forfeits} from "@parlour/contracts/libraries/Forfeits.sol";
import {Inputs} from "@parlour/contracts/libraries/Inputs.sol";
import {Random} from "@parlour/contracts/libraries/Random.sol";

/// @title Liar's Dice for two to four players
/// @notice Options: players, dice. The twin of `liars_dice.LiarsDice`.
/// @dev A game is the seven bytes of `Game`, then for each seat its number of dice and its turn.
contract LiarsDice is ISecretRules, Forfeits {
    using Inputs for bytes;
    using Inputs for uint256[];
    using Random for Random.Stream;

    struct Game {
        Need need;
        uint8 seat;
        uint8 winners;
        uint8 leader; // shakes and bids first; after that, the last bidder
        uint8 bidDice;
        uint8 bidFace;
        uint8 found; // dice of that face in the cups lifted so far
        uint8[] dice;
        bytes5[] turns;
    }

    uint8 private constant TURN = 1;
    uint8 private constant BID = 2;
    uint8 private constant LIAR = 3;
    uint256 private constant CUP = 5;
    uint256 private constant HEAD = 7;

    error NoSuchFace(uint8 face);
    error BidTooLow();
    error BidTooHigh(uint256 dice);
    error NothingToDoubt();

    /// @inheritdoc IRules
    function setup(uint256[] calldata options) external pure returns (bytes memory, uint256) {
        options.expectCount(2);
        uint256 players = options.within(0, 2, 4);
        uint8 dice = uint8(options.within(1, 1, CUP));
        Game memory g;
        g.dice = new uint8[](players);
        for (uint256 seat = 0; seat < players; ++seat) g.dice[seat] = dice;
        _startRound(g, 0);
        return (_encode(g), players);
    }

    /// @inheritdoc IRules
    function play(bytes calldata game, bytes calldata action) external pure returns (bytes memory) {
        Game memory g = _decode(game);
        uint8 verb = action.verb(LIAR + 1);
        if (verb == TURN) {
            action.expect(CUP, Need.Chance, g.need);
            _checkFaces(action[1:]);
            _turn(g, bytes5(action[1:]));
        } else if (verb == BID) {
            action.expect(2, Need.Move, g.need);
            _checkFaces(action[2:]);
            _raise(g, uint8(action[1]), uint8(action[2]));
        } else {
            require(verb == LIAR, MalformedAction());
            action.expect(0, Need.Move, g.need);
            require(g.bidDice > 0, NothingToDoubt());
            (g.need, g.seat) = (Need.Open, g.leader);
        }
        return _encode(g);
    }

    /// @inheritdoc IRules
    function draw(bytes calldata game, bytes32 word) external pure returns (bytes memory) {
        Game memory g = _due(game, Need.Chance);
        Random.Stream memory stream = Random.Stream(word);
        while (g.need == Need.Chance) {
            uint256 faces = 0;
            for (uint256 i = 0; i < CUP; ++i) faces = (faces << 8) | (1 + stream.below(6));
            _turn(g, bytes5(uint40(faces)));
        }
        return _encode(g);
    }

    /// @inheritdoc IRules
    function report(
        bytes calldata game
    ) external pure returns (uint256[] memory scores, uint256 verbs) {
        Game memory g = _decode(game);
        scores = new uint256[](g.dice.length);
        for (uint256 seat = 0; seat < scores.length; ++seat) scores[seat] = g.dice[seat];
        if (g.need == Need.Seal) verbs = 1;
        if (g.need == Need.Move && (g.bidDice < _total(g) || g.bidFace < 6)) verbs = 1 << BID;
        if (g.need == Need.Move && g.bidDice > 0) verbs |= 1 << LIAR;
    }

    /// @inheritdoc ISecretRules
    function checkSecret(bytes calldata secret) external pure {
        require(secret.length == CUP, MalformedAction());
        _checkFaces(secret);
    }

    /// @inheritdoc ISecretRules
    function seal(bytes calldata game) external pure returns (bytes memory) {
        Game memory g = _due(game, Need.Seal);
        _passRoundTheTable(g, Need.Chance);
        return _encode(g);
    }

    /// @inheritdoc ISecretRules
    function open(bytes calldata game, bytes calldata secret) external pure returns (bytes memory) {
        Game memory g = _due(game, Need.Open);
        // Nobody could check the secret while it was sealed, so an illegal one loses now.
        if (secret.length != CUP || _firstNonFace(secret) < CUP) return _putOut(game, g.seat);
        for (uint256 i = 0; i < g.dice[g.seat]; ++i) {
            if (((uint8(secret[i]) + uint8(g.turns[g.seat][i])) % 6) + 1 == g.bidFace) ++g.found;
        }
        g.seat = _next(g, g.seat);
        if (g.seat == g.leader) _lose(g, g.found < g.bidDice ? g.leader : _next(g, g.leader), 1);
        return _encode(g);
    }

    /// @inheritdoc IForfeits
    function standing(bytes calldata game, uint256 seat) public pure override returns (Standing) {
        Game memory g = _decode(game);
        require(seat < g.dice.length, NoSuchSeat(seat));
        return g.need == Need.Over || g.dice[seat] == 0 ? _result(game, seat) : Standing.Playing;
    }

    /// @dev A quitter's cup is never lifted, so the others start the round again.
    function _putOut(
        bytes calldata game,
        uint256 seat
    ) internal pure override returns (bytes memory) {
        Game memory g = _decode(game);
        if (g.need == Need.Over) g.winners &= ~uint8(2 ** seat);
        else if (g.dice[seat] > 0) _lose(g, uint8(seat), g.dice[seat]);
        return _encode(g);
    }

    function _turn(Game memory g, bytes5 faces) private pure {
        g.turns[g.seat] = faces;
        _passRoundTheTable(g, Need.Move);
    }

    function _raise(Game memory g, uint8 dice, uint8 face) private pure {
        bool isHigher = dice > g.bidDice || (dice == g.bidDice && face > g.bidFace);
        require(dice > 0 && isHigher, BidTooLow());
        require(dice <= _total(g), BidTooHigh(_total(g)));
        (g.bidDice, g.bidFace, g.leader, g.seat) = (dice, face, g.seat, _next(g, g.seat));
    }

    function _lose(Game memory g, uint8 seat, uint8 dice) private pure {
        g.dice[seat] -= dice;
        _startRound(g, g.dice[seat] > 0 ? seat : _next(g, seat));
    }

    function _startRound(Game memory g, uint8 leader) private pure {
        (g.need, g.seat, g.leader) = (Need.Seal, leader, leader);
        (g.bidDice, g.bidFace, g.found) = (0, 0, 0);
        g.turns = new bytes5[](g.dice.length);
        if (_next(g, leader) == leader) (g.need, g.winners) = (Need.Over, uint8(1) << leader);
    }

    function _passRoundTheTable(Game memory g, Need then) private pure {
        g.seat = _next(g, g.seat);
        if (g.seat == g.leader) g.need = then;
    }

    /// @dev The next seat that has dice.
    function _next(Game memory g, uint8 seat) private pure returns (uint8) {
        do {
            seat = uint8((seat + 1) % g.dice.length);
        } while (g.dice[seat] == 0);
        return seat;
    }

    function _total(Game memory g) private pure returns (uint256 total) {
        for (uint256 seat = 0; seat < g.dice.length; ++seat) total += g.dice[seat];
    }

    function _checkFaces(bytes calldata faces) private pure {
        uint256 index = _firstNonFace(faces);
        if (index < faces.length) revert NoSuchFace(uint8(faces[index]));
    }

    /// @dev The length, if all are faces.
    function _firstNonFace(bytes calldata faces) private pure returns (uint256 index) {
        while (index < faces.length && faces[index] >= 0x01 && faces[index] <= 0x06) ++index;
    }

    function _due(bytes calldata game, Need need) private pure returns (Game memory g) {
        g = _decode(game);
        require(g.need == need, NotDue(g.need));
    }

    function _decode(bytes calldata game) private pure returns (Game memory g) {
        (g.need, g.seat, g.winners) = (Need(uint8(game[0])), uint8(game[1]), uint8(game[2]));
        (g.leader, g.found) = (uint8(game[3]), uint8(game[6]));
        (g.bidDice, g.bidFace) = (uint8(game[4]), uint8(game[5]));
        uint256 players = (game.length - HEAD) / (1 + CUP);
        (g.dice, g.turns) = (new uint8[](players), new bytes5[](players));
        for (uint256 seat = 0; seat < players; ++seat) {
            bytes calldata cup = game[HEAD + seat * (1 + CUP):];
            (g.dice[seat], g.turns[seat]) = (uint8(cup[0]), bytes5(cup[1:]));
        }
    }

    function _encode(Game memory g) private pure returns (bytes memory game) {
        game = abi.encodePacked(g.need, g.seat, g.winners, g.leader, g.bidDice, g.bidFace, g.found);
        for (uint256 seat = 0; seat < g.dice.length; ++seat) {
            game = abi.encodePacked(game, g.dice[seat], g.turns[seat]);
        }
    }
}
