// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Hashes} from "@openzeppelin/contracts/utils/cryptography/Hashes.sol";
import {Brief, IReferee, State, Terms} from "../interfaces/IReferee.sol";
import {ISecretRules, Need} from "../interfaces/IRules.sol";

/// @title How one state of a table leads to the next
/// @dev The twin of `parlour.table.state`.
library Steps {
    using Steps for State;

    /// @dev The bits of `n` below its epoch. Eight seats make at most eight epochs.
    uint32 internal constant STEP_BITS = 2 ** 28 - 1;

    function initial(Terms calldata terms) internal pure returns (State memory state) {
        uint256 seats;
        (state.game, seats) = terms.rules.setup(terms.options);
        require(seats == terms.seats.length, IReferee.WrongSeatCount(terms.seats.length));
        (state.clock, state.rules) = (terms.clock, terms.rules);
        state.keys = new address[](seats);
        state.commitments = new bytes32[](seats);
        for (uint256 i = 0; i < seats; ++i) {
            (state.keys[i], state.commitments[i]) = (terms.seats[i].key, terms.seats[i].commitment);
        }
    }

    // slither-disable-start assembly
    /// @dev The six fixed fields as words, then the hash of each list, as EIP-712 would lay them
    /// out. It runs after every step, and hashing in place costs a third of `abi.encode`.
    function hash(State memory state) internal pure returns (bytes32 result) {
        // solhint-disable-next-line no-inline-assembly
        assembly ("memory-safe") {
            function hashOf(list, itemSize) -> listHash {
                listHash := keccak256(add(list, 32), mul(mload(list), itemSize))
            }
            let words := mload(0x40)
            mcopy(words, state, 192)
            mstore(add(words, 192), hashOf(mload(add(state, 192)), 32)) // keys
            mstore(add(words, 224), hashOf(mload(add(state, 224)), 32)) // commitments
            mstore(add(words, 256), hashOf(mload(add(state, 256)), 32)) // seals
            mstore(add(words, 288), hashOf(mload(add(state, 288)), 1)) // game
            result := keccak256(words, 320)
        }
    }

    // slither-disable-end assembly

    /// @dev The hash of the whole state that `state` stands for, in which no draw is half made.
    function hash(
        Terms calldata terms,
        Brief calldata state,
        bytes memory game
    ) internal pure returns (bytes32) {
        return
            keccak256(
                abi.encode(
                    state.n,
                    0,
                    terms.clock,
                    terms.rules,
                    0,
                    state.history,
                    state.keys,
                    state.commitments,
                    state.seals,
                    keccak256(game)
                )
            );
    }

    /// @dev Two players and no dealer, who would have a seat but no score.
    function isDuel(Terms calldata terms) internal pure returns (bool) {
        if (terms.seats.length != 2) return false;
        // slither-disable-start unused-return
        (bytes memory game, ) = terms.rules.setup(terms.options);
        (uint256[] memory scores, ) = terms.rules.report(game);
        // slither-disable-end unused-return
        return scores.length == 2;
    }

    /// @dev Each seat's first step says that it is ready.
    function allReady(State memory state) internal pure returns (bool) {
        uint256 taken = state.n & STEP_BITS;
        return taken >= state.keys.length || _liveSeat(state, taken) == state.keys.length;
    }

    function dueSeat(State memory state) internal pure returns (uint8) {
        return _dueSeat(state, state.allReady(), need(state.game));
    }

    /// @dev Turns `state` into the first of the epoch after that of step `n`.
    function beginEpoch(State memory state, uint32 n) internal pure {
        (state.n, state.revealed, state.pool) = ((n | STEP_BITS) + 1, 0, 0);
    }

    function need(bytes memory game) internal pure returns (Need) {
        return Need(uint8(game[0]));
    }

    function winners(bytes memory game) internal pure returns (uint8) {
        return uint8(game[2]);
    }

    /// @dev Changes `state` by one step. Returns the seat whose signature the caller must check.
    function take(
        State memory state,
        bytes32 table,
        bytes calldata payload
    ) internal pure returns (uint8 seat) {
        (bool isReady, Need due) = (state.allReady(), need(state.game));
        seat = _dueSeat(state, isReady, due);
        if (!isReady) {
            _ready(state, seat, payload);
        } else if (due == Need.Chance) {
            _reveal(state, table, seat, payload);
        } else if (due == Need.Move || due == Need.Answer) {
            state.game = state.rules.play(state.game, payload);
        } else if (due == Need.Seal) {
            _seal(state, seat, payload);
        } else if (due == Need.Open) {
            _open(state, table, seat, payload);
        } else {
            revert IReferee.GameIsOver();
        }
        state.history = keccak256(abi.encodePacked(state.history, payload));
        ++state.n;
    }

    // The terms hold the first commitments. A later epoch needs fresh ones, since the secrets of a
    // draw that was dropped are known.
    function _ready(State memory state, uint8 seat, bytes calldata payload) private pure {
        bool isFirstEpoch = state.n <= STEP_BITS;
        _expect(state, payload.length == (isFirstEpoch ? 0 : 32));
        if (!isFirstEpoch) state.commitments[seat] = bytes32(payload);
    }

    // The payload is this draw's secret and the commitment to the next. A commitment includes its
    // seat's key, so one copied from another seat can never be opened.
    function _reveal(
        State memory state,
        bytes32 table,
        uint8 seat,
        bytes calldata payload
    ) private pure {
        _expect(state, payload.length == 64);
        (bytes32 secret, bytes32 nextCommitment) = abi.decode(payload, (bytes32, bytes32));
        bytes32 key = bytes32(uint256(uint160(state.keys[seat])));
        require(
            Hashes.efficientKeccak256(key, secret) == state.commitments[seat],
            IReferee.WrongSecret(seat)
        );

        state.commitments[seat] = nextCommitment;
        state.pool = Hashes.efficientKeccak256(state.pool, secret);
        if (_liveSeat(state, ++state.revealed) < state.keys.length) return;

        // A draw's number is the `n` that its last reveal starts from.
        bytes32 word = keccak256(abi.encode(table, state.n, state.pool));
        state.game = state.rules.draw(state.game, word);
        (state.revealed, state.pool) = (0, 0);
    }

    function _seal(State memory state, uint8 seat, bytes calldata payload) private pure {
        _expect(state, payload.length == 32);
        if (state.seals.length == 0) state.seals = new bytes32[](state.keys.length);
        state.seals[seat] = bytes32(payload);
        state.game = ISecretRules(address(state.rules)).seal(state.game);
    }

    // The payload is the salt and then the secret.
    function _open(
        State memory state,
        bytes32 table,
        uint8 seat,
        bytes calldata payload
    ) private pure {
        _expect(state, payload.length >= 32);
        require(
            keccak256(abi.encodePacked(table, seat, payload)) == state.seals[seat],
            IReferee.WrongSecret(seat)
        );
        state.game = ISecretRules(address(state.rules)).open(state.game, payload[32:]);
    }

    function _dueSeat(State memory state, bool isReady, Need due) private pure returns (uint8) {
        if (!isReady) return _liveSeat(state, state.n & STEP_BITS);
        return due == Need.Chance ? _liveSeat(state, state.revealed) : uint8(state.game[1]);
    }

    /// @dev The seat that follows `rank` others, not counting the dismissed; past the last, the
    /// number of seats. Both are at most eight.
    function _liveSeat(State memory state, uint256 rank) private pure returns (uint8 seat) {
        if (state.n <= STEP_BITS) return uint8(rank);
        for (; seat < state.keys.length; ++seat) {
            if (state.keys[seat] == address(0)) continue;
            if (rank == 0) break;
            --rank;
        }
    }

    function _expect(State memory state, bool wellFormed) private pure {
        if (!wellFormed) revert IReferee.MalformedStep(state.n + 1);
    }
}
