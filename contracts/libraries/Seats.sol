// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IReferee, Seat} from "../interfaces/IReferee.sol";
import {Messages} from "./Messages.sol";

/// @title What the seats of a table must have signed
/// @dev A set of seats is a number with one bit a seat.
library Seats {
    using Messages for address;

    // A set of seats fits in one byte.
    uint256 private constant MAX_SEATS = 8;

    /// @dev Requires a table that can be judged, and every account's consent to it.
    function requireConsents(
        Seat[] calldata seats,
        bytes32 table,
        bytes calldata consents
    ) internal view {
        uint256 count = seats.length;
        require(count >= 2 && count <= MAX_SEATS, IReferee.WrongSeatCount(count));
        _requireDistinctKeys(seats);
        uint256 cursor = 0;
        for (uint256 i = 0; i < count; ++i) {
            address account = seats[i].account;
            // Sending the transaction is consent too.
            if (account == msg.sender) continue;
            require(account.signed(table, consents, cursor), IReferee.NoConsent(i));
            cursor = Messages.next(cursor);
        }
    }

    /// @dev Requires the signatures of all keys but the `excused`, and nothing after them.
    function requireAllSigned(
        Seat[] calldata seats,
        uint256 excused,
        bytes32 message,
        bytes calldata signatures
    ) internal pure {
        uint256 cursor = 0;
        for (uint256 i = 0; i < seats.length; ++i) {
            if (has(excused, i)) continue;
            require(seats[i].key.signed(message, signatures, cursor), IReferee.NotSignedBy(i));
            cursor = Messages.next(cursor);
        }
        require(cursor == signatures.length, IReferee.NoSuchSeat(seats.length));
    }

    function requireSigned(
        Seat[] calldata seats,
        uint8 seat,
        bytes32 message,
        bytes calldata signature
    ) internal pure {
        require(seat < seats.length, IReferee.NoSuchSeat(seat));
        require(signature.length == Messages.SIGNATURE_SIZE, IReferee.NotSignedBy(seat));
        require(seats[seat].key.signed(message, signature, 0), IReferee.NotSignedBy(seat));
    }

    /// @dev The set of the seats that `account` holds.
    function heldBy(Seat[] calldata seats, address account) internal pure returns (uint256 held) {
        for (uint256 i = 0; i < seats.length; ++i) {
            if (seats[i].account == account) held |= 1 << i;
        }
    }

    function accounts(Seat[] calldata seats) internal pure returns (address[] memory list) {
        list = new address[](seats.length);
        for (uint256 i = 0; i < seats.length; ++i) list[i] = seats[i].account;
    }

    function has(uint256 set, uint256 seat) internal pure returns (bool) {
        return (set >> seat) & 1 == 1;
    }

    function only(uint8 seat) internal pure returns (uint8) {
        return uint8(1) << seat;
    }

    function _requireDistinctKeys(Seat[] calldata seats) private pure {
        // Only keys that end in the same byte need comparing.
        uint256 lastBytes = 0;
        for (uint256 i = 0; i < seats.length; ++i) {
            address key = seats[i].key;
            uint256 bit = 1 << uint8(uint160(key));
            if (lastBytes & bit != 0) {
                for (uint256 j = 0; j < i; ++j) {
                    require(seats[j].key != key, IReferee.KeyUsedTwice(key));
                }
            }
            lastBytes |= bit;
        }
    }
}
