// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IForfeits, Standing} from "../interfaces/IForfeits.sol";
import {Exits, IReferee, State, Status, Table} from "../interfaces/IReferee.sol";
import {Seats} from "./Seats.sol";
import {Steps} from "./Steps.sol";

// A table's slot holds its deadline, so Slither takes every comparison with it for one with the time.
// slither-disable-start timestamp,incorrect-equality

/// @title What a table's two storage slots mean
library Slots {
    using Seats for uint8;
    using Steps for State;

    uint40 internal constant CLOCK_STOPPED = type(uint40).max;

    /// @dev Takes a seat out of `state` as its rules say, notes its exit, and tells why it went.
    function dismiss(
        Exits storage exits,
        IForfeits rules,
        State memory state,
        uint8 seat
    ) internal returns (Status why) {
        // slither-disable-start calls-loop
        Standing standing = rules.standing(state.game, seat);
        exits.dismissed |= seat.only();
        state.keys[seat] = address(0);
        if (exits.accused.has(seat)) {
            why = Status.Accused;
        } else if (exits.resigned.has(seat)) {
            why = Status.Resigned;
        } else if (standing == Standing.Playing) {
            why = Status.TimedOut;
            exits.timedOut |= seat.only();
        } else {
            if (standing == Standing.Won) exits.winners |= seat.only();
            return Status.Finished;
        }
        // A marked seat may have reached its final result by the very step that it is accused of.
        if (standing == Standing.Playing) state.game = rules.forfeit(state.game, seat);
        else state.game = rules.disqualify(state.game, seat);
        // slither-disable-end calls-loop
    }

    /// @dev The hash of `state`, which must be the one on the chain.
    function requireCurrent(
        Table memory table,
        State memory state
    ) internal pure returns (bytes32 stateHash) {
        stateHash = state.hash();
        require(
            state.n == table.n && bytes20(stateHash) == table.digest,
            IReferee.NotTheCurrentState(stateHash)
        );
    }

    function isTicking(Table memory table) internal pure returns (bool) {
        return table.status == Status.Running && table.deadline != CLOCK_STOPPED;
    }

    function isFirstEpoch(Table memory table) internal pure returns (bool) {
        return table.n <= Steps.STEP_BITS;
    }

    /// @dev Only for a table that is not recorded. Every step needs the marks, so they share its slot.
    function marked(Table memory table) internal pure returns (uint8) {
        return table.forfeiter;
    }
}
// slither-disable-end timestamp,incorrect-equality
