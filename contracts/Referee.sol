// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IForfeits} from "./interfaces/IForfeits.sol";
import {
    Brief,
    Claim,
    Exits,
    IReferee,
    Seat,
    State,
    Status,
    Table,
    Terms
} from "./interfaces/IReferee.sol";
import {Need} from "./interfaces/IRules.sol";
import {Messages} from "./libraries/Messages.sol";
import {Seats} from "./libraries/Seats.sol";
import {Slots} from "./libraries/Slots.sol";
import {Steps} from "./libraries/Steps.sol";

// Deadlines are in block time by design, and a clock is minutes long. A table's slot holds its
// deadline, so Slither takes every comparison with that slot for one with the time.
// slither-disable-start timestamp,incorrect-equality

/// @title Referee
/// @notice Judges any game that implements `IRules`, and `IForfeits` unless it is a duel. It has
/// no owner and holds no ether.
contract Referee is IReferee {
    using Messages for Terms;
    using Messages for address;
    using Seats for Seat[];
    using Seats for uint8;
    using Slots for Exits;
    using Slots for Table;
    using Steps for State;

    mapping(bytes32 table => Table) private _tables;
    mapping(bytes32 table => Exits) private _exits;

    /// @inheritdoc IReferee
    function advance(
        Terms calldata terms,
        bytes calldata consents,
        State memory state,
        bytes calldata checkpoint,
        bytes calldata steps
    ) external {
        (bytes32 id, Table memory table) = _admit(terms, consents);
        if (!table.isTicking()) {
            uint256 held = terms.seats.heldBy(msg.sender);
            require(held & ~_dismissed(id, table) != 0, NotASeat(msg.sender));
        }
        _run(id, table.marked(), state, _trust(terms, id, table, state, checkpoint, steps), steps);
    }

    /// @inheritdoc IReferee
    function advanceFor(
        Terms calldata terms,
        bytes calldata consents,
        State memory state,
        bytes calldata checkpoint,
        bytes calldata steps,
        uint8 seat,
        bytes calldata request
    ) external {
        (bytes32 id, Table memory table) = _admit(terms, consents);
        terms.seats.requireSigned(seat, Messages.clockRequest(id, state.n), request);
        require(!_dismissed(id, table).has(seat), HasQuit(seat));
        _run(id, table.marked(), state, _trust(terms, id, table, state, checkpoint, steps), steps);
    }

    /// @inheritdoc IReferee
    function proceed(bytes32 id, State memory state, bytes calldata steps) external {
        Table memory table = _load(id);
        require(table.isTicking(), ClockNotStarted());
        bytes32 stateHash = table.requireCurrent(state);
        require(steps.length > 0, NotLater(state.n, state.n));
        _run(id, table.marked(), state, stateHash, steps);
    }

    /// @inheritdoc IReferee
    function finish(
        Terms calldata terms,
        bytes calldata consents,
        State memory state,
        bytes calldata checkpoint
    ) external {
        (bytes32 id, Table memory table) = _admit(terms, consents);
        _takeTheEnd(terms, id, table, state.n, state.hash(), state.game, checkpoint);
        _endEpoch(terms, id, table, state, table.marked());
    }

    /// @inheritdoc IReferee
    function finishBriefly(
        Terms calldata terms,
        bytes calldata consents,
        Brief calldata state,
        bytes calldata checkpoint
    ) external {
        (bytes32 id, Table memory table) = _admit(terms, consents);
        require(table.marked() == 0, SeatsAreMarked(table.marked()));
        bytes memory game = state.game;
        _takeTheEnd(terms, id, table, state.n, Steps.hash(terms, state, game), game, checkpoint);
        table.status = Status.Finished;
        _recordGame(terms, id, table, game, !table.isFirstEpoch());
    }

    /// @inheritdoc IReferee
    function finishMany(bytes[] calldata endings) external {
        for (uint256 i = 0; i < endings.length; ++i) {
            bytes memory call = bytes.concat(this.finishBriefly.selector, endings[i]);
            uint256 reserve = gasleft() / 32;
            // A call to itself can fail alone, and this kind keeps the sender, who may be a seat.
            // slither-disable-next-line low-level-calls,calls-loop,reentrancy-events
            (bool done, bytes memory reason) = address(this).delegatecall(call); // solhint-disable-line avoid-low-level-calls
            if (done) continue;
            // Otherwise an estimate of the gas would settle for skipping good entries.
            require(gasleft() > reserve, OutOfGas());
            emit Skipped(i, reason);
        }
    }

    /// @inheritdoc IReferee
    function timeOut(Terms calldata terms, State memory state) external {
        bytes32 id = terms.id();
        Table memory table = _load(id);
        require(table.isTicking(), ClockNotStarted());
        require(block.timestamp > table.deadline, ClockStillRunning(table.deadline));
        table.requireCurrent(state);
        _settle(terms, id, table, state);
    }

    /// @inheritdoc IReferee
    function dismiss(Terms calldata terms, State memory state, bytes calldata waivers) external {
        bytes32 id = terms.id();
        Table memory table = _load(id);
        require(table.marked() != 0, NobodyIsMarked());
        bytes32 waiver = Messages.waiver(id, table.requireCurrent(state));
        terms.seats.requireAllSigned(table.marked() | _dismissed(id, table), waiver, waivers);
        _settle(terms, id, table, state);
    }

    /// @inheritdoc IReferee
    function accuse(
        Terms calldata terms,
        bytes calldata consents,
        uint8 seat,
        uint32 n,
        Claim calldata first,
        Claim calldata second
    ) external {
        (bytes32 id, Table memory table) = _admit(terms, consents);
        require(first.stateHash != second.stateHash, SameState());
        terms.seats.requireSigned(seat, Messages.state(id, n, first.stateHash), first.signature);
        terms.seats.requireSigned(seat, Messages.state(id, n, second.stateHash), second.signature);

        emit Accused(id, seat, n, first, second);
        _quit(terms, id, table, seat, Status.Accused);
    }

    /// @inheritdoc IReferee
    function resign(
        Terms calldata terms,
        bytes calldata consents,
        uint8 seat,
        bytes calldata signature
    ) external {
        (bytes32 id, Table memory table) = _admit(terms, consents);
        terms.seats.requireSigned(seat, Messages.resignation(id), signature);

        emit Resigned(id, seat, signature);
        _quit(terms, id, table, seat, Status.Resigned);
    }

    /// @inheritdoc IReferee
    function tables(bytes32 table) external view returns (Table memory) {
        return _tables[table];
    }

    /// @inheritdoc IReferee
    function exits(bytes32 table) external view returns (Exits memory) {
        return _exits[table];
    }

    /// @inheritdoc IReferee
    function tableId(Terms calldata terms) external view returns (bytes32) {
        return terms.id();
    }

    /// @dev The hash of the state that an advance starts from, if it may start there.
    function _trust(
        Terms calldata terms,
        bytes32 id,
        Table memory table,
        State memory state,
        bytes calldata checkpoint,
        bytes calldata steps
    ) private returns (bytes32 stateHash) {
        if (checkpoint.length > 0) {
            require(state.n >= table.n, NotLater(state.n, table.n));
            stateHash = state.hash();
            _requireCheckpoint(terms, id, table, state.n, stateHash, checkpoint);
            bool isNews = steps.length > 0 || bytes20(stateHash) != table.digest;
            require(isNews || !table.isTicking(), NotLater(state.n, table.n));
            emit CheckpointPosted(id, state.n, stateHash, checkpoint);
        } else if (table.status == Status.Unseen) {
            stateHash = state.hash();
            require(stateHash == Steps.initial(terms).hash(), NotTheCurrentState(stateHash));
        } else {
            stateHash = table.requireCurrent(state);
            require(!table.isTicking(), NotTheCurrentState(stateHash));
        }
    }

    /// @dev Takes every step from a trusted state, and restarts the clock where they end.
    function _run(
        bytes32 id,
        uint8 marked,
        State memory state,
        bytes32 stateHash,
        bytes calldata steps
    ) private {
        emit Advanced(id, state.n, steps);
        // `cursor` never passes the end of `steps` by more than a payload, so it cannot overflow.
        unchecked {
            for (uint256 cursor = 0; cursor < steps.length; cursor += Messages.SIGNATURE_SIZE) {
                uint256 start = cursor + 1;
                cursor = start + uint8(steps[cursor]);
                if (cursor > steps.length) revert MalformedStep(state.n + 1);
                uint256 seat = state.take(id, steps[start:cursor]);
                require(!marked.has(seat), HasQuit(seat));

                stateHash = state.hash();
                bytes32 message = Messages.state(id, state.n, stateHash);
                require(state.keys[seat].signed(message, steps, cursor), NotSignedBy(seat));
            }
        }
        _store(id, marked, state.n, _deadline(state.clock), bytes20(stateHash));
    }

    /// @dev Puts a finished game in `table`. It beats even a rival branch that is longer.
    function _takeTheEnd(
        Terms calldata terms,
        bytes32 id,
        Table memory table,
        uint32 n,
        bytes32 stateHash,
        bytes memory game,
        bytes calldata checkpoint
    ) private view {
        _requireCheckpoint(terms, id, table, n, stateHash, checkpoint);
        require(Steps.need(game) == Need.Over, GameIsNotOver());
        if (n > table.n) table.n = n;
        (table.deadline, table.digest) = (0, bytes20(stateHash));
    }

    /// @dev Acts on a resignation or an accusation, whose sender has picked the moment.
    function _quit(
        Terms calldata terms,
        bytes32 id,
        Table memory table,
        uint8 seat,
        Status why
    ) private {
        if (Steps.isDuel(terms)) return _endDuel(terms, id, table, seat, why, "");

        require(!(table.marked() | _dismissed(id, table)).has(seat), HasQuit(seat));
        if (why == Status.Accused) _exits[id].accused |= seat.only();
        else _exits[id].resigned |= seat.only();
        if (table.status == Status.Unseen) table.digest = bytes20(Steps.initial(terms).hash());
        _store(id, table.marked() | seat.only(), table.n, _deadline(terms.clock), table.digest);
    }

    /// @dev Acts on the state on the chain, once every seat has had its time to post a later one.
    function _settle(
        Terms calldata terms,
        bytes32 id,
        Table memory table,
        State memory state
    ) private {
        if (table.isFirstEpoch() && !state.allReady()) {
            // Even with marks: a seat that never said ready may have given the table up.
            (table.status, table.forfeiter) = (Status.Void, 0);
            _record(terms, id, table, state.game);
        } else if (table.marked() != 0 || Steps.need(state.game) == Need.Over) {
            _endEpoch(terms, id, table, state, table.marked());
        } else if (Steps.isDuel(terms)) {
            _endDuel(terms, id, table, state.dueSeat(), Status.TimedOut, state.game);
        } else {
            uint8 seat = state.dueSeat();
            require(seat < terms.seats.length, NoSuchSeat(seat));
            require(!_dismissed(id, table).has(seat), HasQuit(seat));
            _endEpoch(terms, id, table, state, seat.only());
        }
    }

    /// @dev Dismisses these seats, and then records the game or begins the next epoch.
    function _endEpoch(
        Terms calldata terms,
        bytes32 id,
        Table memory table,
        State memory state,
        uint8 leaving
    ) private {
        (table.status, table.forfeiter) = (Status.Finished, 0);
        if (leaving != 0) {
            (uint32 n, bytes32 stateHash) = (state.n, state.hash());
            for (uint8 seat = 0; seat < terms.seats.length; ++seat) {
                if (!leaving.has(seat)) continue;
                Status why = _exits[id].dismiss(IForfeits(address(terms.rules)), state, seat);
                if (why != Status.Finished) (table.status, table.forfeiter) = (why, seat);
                emit Dismissed(id, n, stateHash, seat, why, state.game);
            }
        }
        if (Steps.need(state.game) == Need.Over) {
            _recordGame(terms, id, table, state.game, leaving != 0 || !table.isFirstEpoch());
        } else {
            state.beginEpoch(table.n);
            _store(id, 0, state.n, Slots.CLOCK_STOPPED, bytes20(state.hash()));
        }
    }

    function _recordGame(
        Terms calldata terms,
        bytes32 id,
        Table memory table,
        bytes memory game,
        bool hasExits
    ) private {
        table.winners = Steps.winners(game);
        // The seats that stayed can sign any state, but cannot change a result that has left.
        if (hasExits) table.winners = (table.winners & ~_exits[id].dismissed) | _exits[id].winners;
        _record(terms, id, table, game);
    }

    function _endDuel(
        Terms calldata terms,
        bytes32 id,
        Table memory table,
        uint8 seat,
        Status why,
        bytes memory game
    ) private {
        (table.status, table.forfeiter, table.winners) = (why, seat, (1 - seat).only());
        _record(terms, id, table, game);
    }

    function _store(bytes32 id, uint8 marked, uint32 n, uint40 deadline, bytes20 digest) private {
        _tables[id] = Table({
            status: Status.Running,
            winners: 0,
            forfeiter: marked,
            n: n,
            deadline: deadline,
            digest: digest
        });
    }

    function _record(
        Terms calldata terms,
        bytes32 id,
        Table memory table,
        bytes memory game
    ) private {
        _tables[id] = table;
        emit Recorded({
            table: id,
            rules: terms.rules,
            status: table.status,
            winners: table.winners,
            forfeiter: table.forfeiter,
            accounts: terms.seats.accounts(),
            game: game
        });
    }

    function _load(bytes32 id) private view returns (Table memory table) {
        table = _tables[id];
        require(table.status <= Status.Running, AlreadyRecorded(id));
    }

    /// @dev Loads a table, and checks its terms if this is its first transaction.
    function _admit(
        Terms calldata terms,
        bytes calldata consents
    ) private view returns (bytes32 id, Table memory table) {
        id = terms.id();
        table = _load(id);
        if (table.status == Status.Running) return (id, table);
        require(block.timestamp <= terms.expiry, Expired(terms.expiry));
        terms.seats.requireConsents(id, consents);
    }

    /// @dev Who must sign comes from what is stored here, never from a posted state's keys.
    function _requireCheckpoint(
        Terms calldata terms,
        bytes32 id,
        Table memory table,
        uint32 n,
        bytes32 stateHash,
        bytes calldata signatures
    ) private view {
        require((n ^ table.n) <= Steps.STEP_BITS, WrongEpoch(n, table.n));
        bytes32 message = Messages.state(id, n, stateHash);
        terms.seats.requireAllSigned(_dismissed(id, table), message, signatures);
    }

    /// @dev Spares the first epoch the price of reading a second slot.
    function _dismissed(bytes32 id, Table memory table) private view returns (uint8) {
        return table.isFirstEpoch() ? 0 : _exits[id].dismissed;
    }

    function _deadline(uint32 clock) private view returns (uint40) {
        return uint40(block.timestamp) + clock;
    }
}
// slither-disable-end timestamp,incorrect-equality
