// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IRules} from "./IRules.sol";

/// @notice One place at a table.
struct Seat {
    address account; // signs the terms, once
    address key; // made for this table; signs all the rest
    bytes32 commitment; // keccak256(abi.encode(key, the secret for the first draw))
}

/// @notice What the seats agree to. Its EIP-712 hash is the table's id.
struct Terms {
    IRules rules;
    uint256[] options;
    uint32 clock; // seconds that the due seat has, once the table is on the chain
    uint40 expiry; // the last block time for the table's first transaction
    bytes32 salt;
    Seat[] seats;
}

/// @notice A table after `n` steps. It repeats what judging a step needs from the terms, so that
/// `proceed` can do without them.
struct State {
    uint32 n; // its top four bits are the epoch
    uint8 revealed; // seats that have revealed for the current draw
    uint32 clock;
    IRules rules;
    bytes32 pool; // running hash of the secrets revealed for the current draw
    bytes32 history; // running hash of every step
    address[] keys; // by seat; zero once the seat is dismissed
    bytes32[] commitments; // by seat: its secret for the next draw
    bytes32[] seals; // by seat: its secret in the game; empty until one is sealed
    bytes game;
}

/// @notice A finished game's `State`, without what the terms say and with each list as its hash.
struct Brief {
    uint32 n;
    bytes32 history;
    bytes32 keys;
    bytes32 commitments;
    bytes32 seals;
    bytes game;
}

/// @notice A state's hash with one seat's signature on it.
struct Claim {
    bytes32 stateHash;
    bytes signature;
}

/// @notice Where a table stands. Everything after `Running` is a recorded result.
enum Status {
    Unseen,
    Running,
    Finished,
    Void,
    TimedOut,
    Accused,
    Resigned
}

/// @notice All that the referee stores for a table that nobody has quit: one slot.
struct Table {
    Status status;
    uint8 winners; // one bit a seat
    uint8 forfeiter; // the last seat to forfeit; while `Running`, the marked seats, a bit each
    uint32 n;
    uint40 deadline; // its largest value while the clock is stopped, at the start of an epoch
    bytes20 digest; // the start of the hash of state `n`
}

/// @notice Who has left a table and why, one bit a seat. It takes a second slot.
struct Exits {
    uint8 dismissed; // their keys count no more
    uint8 winners; // those of them that had left the game with a win
    uint8 timedOut;
    uint8 accused; // this and the next are set as soon as the seat is marked
    uint8 resigned;
}

/// @title The referee of every table
/// @notice Signatures are 64 bytes (ERC-2098); a list of them is joined in seat order, with
/// nothing after the last.
/// A table's first transaction, of any kind, must come before the expiry and carry `consents`:
/// the signature on the terms of every seat's account, the sender's seats left out.
/// A duel is a table of two players and no dealer. Any other table outlives a quitter: the rules
/// say what the forfeit means, and the other seats play on in a new epoch.
interface IReferee {
    /// @notice A state that all seats signed was put on the chain.
    event CheckpointPosted(bytes32 indexed table, uint32 n, bytes32 stateHash, bytes signatures);
    /// @notice The clock was restarted after these steps, which start at state `from`.
    event Advanced(bytes32 indexed table, uint32 from, bytes steps);
    /// @notice A seat was shown to have signed two states for one `n`.
    event Accused(bytes32 indexed table, uint8 seat, uint32 n, Claim first, Claim second);
    /// @notice A seat's resignation was handed in.
    event Resigned(bytes32 indexed table, uint8 seat, bytes signature);
    /// @notice A seat left at state `n`, after which the game was `game`. `why` is `Finished` for a
    /// seat that forfeited nothing, as its result was final.
    event Dismissed(
        bytes32 indexed table,
        uint32 n,
        bytes32 stateHash,
        uint8 seat,
        Status why,
        bytes game
    );
    /// @notice An entry of `finishMany` was passed over, as it was refused with this error.
    event Skipped(uint256 index, bytes reason);
    /// @notice A table ended. `game` is empty if an accusation or a resignation ended a duel.
    event Recorded(
        bytes32 indexed table,
        IRules indexed rules,
        Status status,
        uint8 winners,
        uint8 forfeiter,
        address[] accounts,
        bytes game
    );

    error AlreadyRecorded(bytes32 table);
    error Expired(uint40 expiry);
    error WrongSeatCount(uint256 seats);
    error KeyUsedTwice(address key);
    error NoConsent(uint256 seat);
    error NotASeat(address sender);
    error NoSuchSeat(uint256 seat);
    error NotSignedBy(uint256 seat);
    error NotTheCurrentState(bytes32 stateHash);
    error NotLater(uint32 n, uint32 current);
    error MalformedStep(uint32 n);
    error WrongSecret(uint256 seat);
    error GameIsOver();
    error GameIsNotOver();
    error ClockNotStarted();
    error ClockStillRunning(uint40 deadline);
    error SameState();
    error WrongEpoch(uint32 n, uint32 current);
    error HasQuit(uint256 seat);
    error NobodyIsMarked();
    error SeatsAreMarked(uint8 seats);
    error OutOfGas();

    /// @notice Moves a table forward and restarts its clock. Unlike `proceed`, it can start the clock
    /// and leap to a checkpoint. Starting the clock takes a seat's account, and needs no progress.
    /// While it runs anyone may send this, but must raise `n` or replace a rival state.
    /// @param state A checkpoint no older than the state on the chain, or the epoch's first state.
    /// @param checkpoint The signatures on `state` of all seats but the dismissed; empty for the
    /// epoch's first state.
    /// @param steps Joined steps, each a length byte, a payload and the due seat's signature.
    function advance(
        Terms calldata terms,
        bytes calldata consents,
        State calldata state,
        bytes calldata checkpoint,
        bytes calldata steps
    ) external;

    /// @notice `advance`, paid for by any account: in place of a seat's account, its table key asks
    /// for the clock. That stands in for no consent.
    /// @param request The key's signature on the `n` of `state`.
    function advanceFor(
        Terms calldata terms,
        bytes calldata consents,
        State calldata state,
        bytes calldata checkpoint,
        bytes calldata steps,
        uint8 seat,
        bytes calldata request
    ) external;

    /// @notice Takes steps from the state that is on the chain. It is cheaper than `advance`, as it
    /// needs no terms, but the clock must be running already.
    function proceed(bytes32 table, State calldata state, bytes calldata steps) external;

    /// @notice Records a finished game that every seat signed in the current epoch. Unlike
    /// `timeOut`, it needs no earlier transaction and no wait. Marked seats are dismissed first.
    function finish(
        Terms calldata terms,
        bytes calldata consents,
        State calldata state,
        bytes calldata checkpoint
    ) external;

    /// @notice `finish` with less calldata, which is too little to dismiss a marked seat.
    function finishBriefly(
        Terms calldata terms,
        bytes calldata consents,
        Brief calldata state,
        bytes calldata checkpoint
    ) external;

    /// @notice `finishBriefly` for many tables. One that it refuses does not sink the rest.
    /// @param endings The ABI-encoded arguments of each.
    function finishMany(bytes[] calldata endings) external;

    /// @notice Acts on a clock that has run out. A table that was never ready is void. Otherwise the
    /// marked seats are dismissed; with none, a finished game is recorded or the due seat dismissed.
    function timeOut(Terms calldata terms, State calldata state) external;

    /// @notice Does for marked seats what `timeOut` would, without waiting for the deadline.
    /// @param waivers Of all seats that are neither marked nor dismissed, for this `state`.
    function dismiss(Terms calldata terms, State calldata state, bytes calldata waivers) external;

    /// @notice Ends a duel against a seat that signed two different states for one `n`. At any other
    /// table it marks the seat and restarts the clock, so that all can post the latest position.
    function accuse(
        Terms calldata terms,
        bytes calldata consents,
        uint8 seat,
        uint32 n,
        Claim calldata first,
        Claim calldata second
    ) external;

    /// @notice Like `accuse`, for a seat that signed its resignation.
    function resign(
        Terms calldata terms,
        bytes calldata consents,
        uint8 seat,
        bytes calldata signature
    ) external;

    /// @notice Where a table stands.
    function tables(bytes32 table) external view returns (Table memory);

    /// @notice Who has left a table. A duel's forfeit is told by `tables` alone.
    function exits(bytes32 table) external view returns (Exits memory);

    /// @notice The id that these terms have with this referee on this chain.
    function tableId(Terms calldata terms) external view returns (bytes32);
}
