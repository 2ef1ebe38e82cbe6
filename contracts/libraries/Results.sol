// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IReferee, Status, Table, Terms} from "../interfaces/IReferee.sol";
import {IRules} from "../interfaces/IRules.sol";

/// @title Who won a table, for contracts that build on the referee
/// @notice The referee stores only seat numbers under a table's id. The id is the hash of the
/// terms, so the terms prove which rules were played and whose accounts sat there.
library Results {
    /// @notice The table was played under other rules, which might let anyone win.
    error WrongRules(IRules rules);
    /// @notice The referee has no result for these terms, or none yet.
    error NotRecorded(bytes32 table);

    /// @notice The accounts that won: none if the table is void, and never a dealer's.
    /// @dev Every account agreed to the terms, but seats that collude can sign any ending. The
    /// caller must still check `terms.options`, and must count each `table` only once.
    /// @param referee A referee that the caller trusts, never one that a user names.
    /// @param rules The rules that the caller means, likewise.
    function winners(
        IReferee referee,
        IRules rules,
        Terms calldata terms
    ) internal view returns (bytes32 table, address[] memory accounts) {
        require(address(terms.rules) == address(rules), WrongRules(terms.rules));
        table = referee.tableId(terms);
        Table memory slot = referee.tables(table);
        require(slot.status != Status.Unseen && slot.status != Status.Running, NotRecorded(table));

        // Seats that sign an ending can set any bit, even one of a seat that is not there.
        uint256 bits = slot.winners & ((1 << _players(terms)) - 1);
        uint256 count = 0;
        for (uint256 rest = bits; rest != 0; rest >>= 1) count += rest & 1;
        accounts = new address[](count);
        for (uint256 seat = terms.seats.length; count > 0;) {
            if ((bits >> --seat) & 1 == 1) accounts[--count] = terms.seats[seat].account;
        }
    }

    // slither-disable-start unused-return
    /// @dev Players have scores, and a dealer has none.
    function _players(Terms calldata terms) private pure returns (uint256) {
        (bytes memory game, uint256 seats) = terms.rules.setup(terms.options);
        require(seats == terms.seats.length, IReferee.WrongSeatCount(terms.seats.length));
        (uint256[] memory scores, ) = terms.rules.report(game);
        return scores.length;
    }
    // slither-disable-end unused-return
}
