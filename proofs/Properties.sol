// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Brief, Claim, IReferee, State, Status, Terms} from "../contracts/interfaces/IReferee.sol";
import {IRules, Need} from "../contracts/interfaces/IRules.sol";
import {Any, AnyRules, Logic, SVM, VM} from "./Symbols.sol";

/// @title What one call can do to the referee's storage, from any storage that `_isSound`
/// @dev Empty storage is sound and every call keeps it so, so all this holds after any calls.
/// Hashes, signatures and the due seat are worked out here apart from the referee's own code.
contract Properties {
    using Logic for bool;

    /// @dev A table's two slots, as words and by field.
    struct Stored {
        uint256 table;
        uint256 exits;
        uint256 status;
        uint256 winners;
        uint256 forfeiter;
        uint256 n;
        uint256 dismissed;
        uint256 leftWithWin;
        uint256 timedOut;
        uint256 signedAway; // accused or resigned
        uint256 quitters;
    }

    /// @dev What surrounds any call. Halmos makes every argument of a `check_` symbolic.
    struct Scene {
        Terms terms;
        bytes32[6] consents;
        address sender;
        uint32 time;
        bytes32 otherId;
    }

    struct Run {
        Terms terms;
        uint256 seats;
        bytes32 id;
        bytes consents;
        bool allConsent;
        bool isDuel;
        Stored was;
        bytes32 otherId;
        Stored other;
        uint256 mayForfeit; // the seats against which this call holds a signature or a clock
        uint256 only; // the one property to check, or 0 for all
    }

    IReferee private constant REFEREE = IReferee(address(0xBEEF));
    uint256 private constant EPOCH = 2 ** 28;
    uint256 private constant UNSEEN = uint256(Status.Unseen);
    uint256 private constant RUNNING = uint256(Status.Running);

    IRules private _rules;
    bool private _hasDealer;
    bool private _playsOn;
    uint256 private _only;

    function setUp() external {
        VM.etch(address(REFEREE), VM.envBytes("REFEREE_CODE"));
        SVM.enableSymbolicStorage(address(REFEREE));
        AnyRules rules = new AnyRules();
        rules.begin();
        (_rules, _only) = (IRules(address(rules)), VM.envUint("PROPERTY"));
        (_hasDealer, _playsOn) = (rules.hasDealer(), rules.playsOn());
    }

    function check_advance(Scene memory scene, State memory state) external {
        Run memory run = _begin(scene);
        bytes memory checkpoint = Any.below(2) == 0 ? bytes("") : _checkpoint(run);
        state.rules = _rules;
        VM.prank(scene.sender);
        REFEREE.advance(run.terms, run.consents, state, checkpoint, "");
        _end(run);
    }

    function check_advanceFor(
        Scene memory scene,
        State memory state,
        bytes memory request
    ) external {
        Run memory run = _begin(scene);
        bytes memory checkpoint = Any.below(2) == 0 ? bytes("") : _checkpoint(run);
        state.rules = _rules;
        VM.prank(scene.sender);
        REFEREE.advanceFor(run.terms, run.consents, state, checkpoint, "", 1, request);
        _end(run);
    }

    function check_proceed(Scene memory scene, State memory state) external {
        Run memory run = _begin(scene);
        state.rules = _rules;
        for (uint160 i = 1; i < run.seats; ++i) state.keys[i] = _key(i);
        _nameASeat(state);
        REFEREE.proceed(run.id, state, Any.step());
        _end(run);
    }

    function check_finish(Scene memory scene, State memory state) external {
        Run memory run = _begin(scene);
        bytes memory checkpoint = _checkpoint(run);
        VM.prank(scene.sender);
        REFEREE.finish(run.terms, run.consents, state, checkpoint);
        _end(run);
    }

    function check_finishBriefly(Scene memory scene, Brief memory state) external {
        Run memory run = _begin(scene);
        bytes memory checkpoint = _checkpoint(run);
        VM.prank(scene.sender);
        REFEREE.finishBriefly(run.terms, run.consents, state, checkpoint);
        _end(run);
    }

    function check_finishMany(Scene memory scene, Brief memory state) external {
        Run memory run = _begin(scene);
        bytes[] memory endings = new bytes[](1);
        endings[0] = abi.encode(run.terms, run.consents, state, _checkpoint(run));
        VM.prank(scene.sender);
        REFEREE.finishMany(endings);
        _end(run);
    }

    function check_timeOut(Scene memory scene, State memory state) external {
        Run memory run = _begin(scene);
        if (run.was.forfeiter == 0) {
            // Each way to name the seat with one answer from the rules, and one way with each.
            if (_nameASeat(state)) VM.assume(_playsOn);
            bool isLate = scene.time > uint40(run.was.table >> 56);
            bool isCurrent = bytes20(_hash(state)) == bytes20(bytes32(run.was.table));
            run.mayForfeit = isLate.and(isCurrent).bit() << _due(state);
        }
        REFEREE.timeOut(run.terms, state);
        _end(run);
    }

    function check_dismiss(Scene memory scene, State memory state) external {
        Run memory run = _begin(scene);
        REFEREE.dismiss(run.terms, state, _signatures(run, run.was.forfeiter | run.was.dismissed));
        _end(run);
    }

    function check_accuse(
        Scene memory scene,
        uint32 n,
        Claim memory one,
        Claim memory other
    ) external {
        Run memory run = _begin(scene);
        uint8 seat = uint8(Any.below(run.seats + 1));
        bool signedBoth = _signed(run, seat, n, one).and(_signed(run, seat, n, other));
        run.mayForfeit = signedBoth.and(one.stateHash != other.stateHash).bit() << seat;
        VM.prank(scene.sender);
        REFEREE.accuse(run.terms, run.consents, seat, n, one, other);
        _end(run);
    }

    function check_resign(Scene memory scene, bytes memory signature) external {
        Run memory run = _begin(scene);
        uint8 seat = uint8(Any.below(run.seats + 1));
        bytes32 message = keccak256(abi.encodePacked("Parlour resignation", run.id));
        run.mayForfeit = (_signer(message, signature, 0) == _key(seat)).bit() << seat;
        VM.prank(scene.sender);
        REFEREE.resign(run.terms, run.consents, seat, signature);
        _end(run);
    }

    function _begin(Scene memory scene) private returns (Run memory run) {
        VM.warp(scene.time);
        (run.terms, run.seats, run.only) = (scene.terms, scene.terms.seats.length, _only);
        run.terms.rules = _rules;
        for (uint160 i = 0; i < run.seats; ++i) {
            (run.terms.seats[i].account, run.terms.seats[i].key) = (address(0xA0 + i), _key(i));
        }
        (run.id, run.otherId) = (REFEREE.tableId(run.terms), scene.otherId);
        (run.was, run.other) = (_read(run.id), _read(run.otherId));
        run.consents = abi.encodePacked(scene.consents);
        run.allConsent = _allConsent(run, scene.sender);
        run.isDuel = (run.seats == 2).and(!_hasDealer);
        VM.assume(_isSound(run, run.was).and(run.otherId != run.id));
    }

    function _end(Run memory run) private view {
        (Stored memory was, Stored memory is_) = (run.was, _read(run.id));
        bool isSame = (is_.table == was.table).and(is_.exits == was.exits);
        uint256 hadGone = was.quitters | was.dismissed;

        bool[7] memory holds;
        holds[0] = _isSound(run, is_);
        // 1. A recorded result never changes, and nor does that of a seat that was dismissed.
        holds[1] = (was.status > RUNNING)
            .implies(isSame)
            .and(was.dismissed & ~is_.dismissed == 0)
            .and(is_.leftWithWin & was.dismissed == was.leftWithWin);
        // 2. `n` never falls.
        holds[2] = is_.n >= was.n;
        // 3. No seat is marked, forfeited or dismissed without its signature or its expired clock.
        holds[3] =
            ((is_.quitters & ~was.quitters) | (is_.dismissed & ~hadGone)) & ~run.mayForfeit ==
            0;
        // 4. A quitter stays one, and never wins.
        holds[4] = (was.quitters & ~is_.quitters == 0).and(is_.winners & is_.quitters == 0);
        // 5. Nothing is stored without every account's consent.
        holds[5] = (was.status == UNSEEN).implies(isSame.or(run.allConsent));
        // 6. One table's call touches no other table.
        (uint256 table, uint256 exits) = _load(run.otherId);
        holds[6] = (table == run.other.table).and(exits == run.other.exits);

        bool all = true;
        for (uint256 i = 0; i < holds.length; ++i) all = all.and(holds[i]);
        assert(run.only == 0 ? all : holds[run.only]);
    }

    function _isSound(Run memory run, Stored memory s) private pure returns (bool sound) {
        sound = (s.status <= uint256(Status.Resigned))
            .and((s.status == UNSEEN).implies(s.table | s.exits == 0))
            .and(s.dismissed | s.signedAway < 1 << run.seats)
            .and(run.isDuel.implies(s.exits == 0))
            .and((s.timedOut | s.leftWithWin) & ~s.dismissed == 0)
            .and((s.winners | s.leftWithWin) & s.quitters == 0);
        bool whileRunning = (s.winners == 0).and(s.forfeiter == s.signedAway & ~s.dismissed).and(
            (s.n < EPOCH).implies(s.dismissed == 0)
        );
        sound = sound.and((s.status == RUNNING).implies(whileRunning));
        sound = sound.and((s.status > RUNNING).implies(s.winners & s.dismissed == s.leftWithWin));
    }

    function _allConsent(Run memory run, address sender) private pure returns (bool all) {
        address[] memory signers = new address[](run.seats);
        for (uint256 i = 0; i < run.seats; ++i) signers[i] = _signer(run.id, run.consents, i);
        all = true;
        for (uint256 i = 0; i < run.seats; ++i) {
            address account = run.terms.seats[i].account;
            bool consents = account == sender;
            for (uint256 j = 0; j < run.seats; ++j) consents = consents.or(signers[j] == account);
            all = all.and(consents);
        }
    }

    // The getters would tell the same, at three times the cost of every path.
    function _load(bytes32 id) private view returns (uint256 table, uint256 exits) {
        table = VM.load(address(REFEREE), keccak256(abi.encode(id, 0)));
        exits = VM.load(address(REFEREE), keccak256(abi.encode(id, 1)));
    }

    function _read(bytes32 id) private view returns (Stored memory s) {
        (uint256 table, uint256 exits) = _load(id);
        (s.table, s.exits) = (table, exits);
        (s.status, s.winners, s.forfeiter) = (uint8(table), uint8(table >> 8), uint8(table >> 16));
        (s.n, s.dismissed, s.leftWithWin) = (uint32(table >> 24), uint8(exits), uint8(exits >> 8));
        (s.timedOut, s.signedAway) = (uint8(exits >> 16), uint8(exits >> 24) | uint8(exits >> 32));
        uint256 last = (s.status >= uint256(Status.TimedOut)).bit() << s.forfeiter;
        s.quitters = s.timedOut | s.signedAway | last;
    }

    /// @dev One for each seat but the `excused`.
    function _signatures(Run memory run, uint256 excused) private pure returns (bytes memory) {
        uint256 size = 0;
        for (uint256 i = 0; i < run.seats; ++i) if ((excused >> i) & 1 == 0) size += 64;
        return Any.data(size);
    }

    function _checkpoint(Run memory run) private pure returns (bytes memory) {
        return _signatures(run, run.was.n < EPOCH ? 0 : run.was.dismissed);
    }

    /// @dev For a call that uses the due seat as an index. `n`, the draw or the game names it.
    function _nameASeat(State memory state) private pure returns (bool isByRank) {
        uint256 seats = state.keys.length;
        uint8 seat = uint8(Any.below(seats));
        VM.assume(uint8(state.game[0]) <= uint8(Need.Over));
        if (Any.below(2) == 0) {
            state.n = uint32((Any.number(4) << 28) | seat);
            (state.revealed, state.game[1]) = (0, 0);
            return true;
        }
        VM.assume(state.n % EPOCH >= seats);
        isByRank = uint8(state.game[0]) == uint8(Need.Chance);
        if (isByRank) state.revealed = seat;
        else state.game[1] = bytes1(seat);
    }

    function _due(State memory state) private pure returns (uint256) {
        uint256 taken = state.n % EPOCH;
        uint256 ready = _live(state, taken);
        uint256 isChance = (uint8(state.game[0]) == uint8(Need.Chance)).bit();
        uint256 playing = _either(isChance, _live(state, state.revealed), uint8(state.game[1]));
        return _either((ready < state.keys.length).bit(), ready, playing);
    }

    /// @dev The seat after `rank` others whose keys count, or the number of seats if there is none.
    function _live(State memory state, uint256 rank) private pure returns (uint256 seat) {
        uint256 counted = 0;
        for (uint256 i = 0; i < state.keys.length; ++i) {
            unchecked {
                counted += (state.n < EPOCH).or(state.keys[i] != address(0)).bit();
                seat += (counted <= rank).bit();
            }
        }
    }

    function _either(uint256 bit, uint256 ifSet, uint256 ifNot) private pure returns (uint256) {
        unchecked {
            return (ifSet & (0 - bit)) | (ifNot & (bit - 1));
        }
    }

    function _key(uint160 seat) private pure returns (address) {
        return address(0xB0 + seat);
    }

    function _hash(State memory state) private pure returns (bytes32) {
        bytes32[4] memory lists = [
            keccak256(abi.encodePacked(state.keys)),
            keccak256(abi.encodePacked(state.commitments)),
            keccak256(abi.encodePacked(state.seals)),
            keccak256(state.game)
        ];
        bytes memory head = abi.encode(state.n, state.revealed, state.clock, state.rules);
        return keccak256(abi.encodePacked(head, state.pool, state.history, lists));
    }

    function _signed(
        Run memory run,
        uint8 seat,
        uint32 n,
        Claim memory claim
    ) private pure returns (bool) {
        bytes32 message = keccak256(abi.encode(keccak256(abi.encode(run.id, n)), claim.stateHash));
        return _signer(message, claim.signature, 0) == _key(seat);
    }

    function _signer(
        bytes32 message,
        bytes memory list,
        uint256 index
    ) private pure returns (address) {
        bytes32 r;
        uint256 vs;
        assembly ("memory-safe") {
            r := mload(add(list, add(32, mul(index, 64))))
            vs := mload(add(list, add(64, mul(index, 64))))
        }
        unchecked {
            return ecrecover(message, uint8(27 + (vs >> 255)), r, bytes32(vs & (2 ** 255 - 1)));
        }
    }
}
