// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IReferee, Terms} from "../interfaces/IReferee.sol";
import {IRules} from "../interfaces/IRules.sol";
import {Results} from "../libraries/Results.sol";

/// @title A ladder for one game of two players
/// @notice Whoever beats a player above them swaps places with that player. Accounts are free and
/// can lose on purpose, so a count of wins would mean nothing. A rung must be taken from its holder.
contract Ladder {
    using Results for IReferee;

    // slither-disable-start naming-convention
    /// @notice The referee whose word counts.
    IReferee public immutable REFEREE;
    /// @notice The game.
    IRules public immutable RULES;
    bytes32 private immutable OPTIONS;
    // slither-disable-end naming-convention

    /// @notice From 1 at the top; 0 for an account that has not joined.
    mapping(address player => uint256) public rung;
    /// @notice How many have joined.
    uint256 public players;
    /// @notice Whether a table has been reported.
    mapping(bytes32 table => bool) public counted;

    /// @notice A player joined, climbed or fell.
    event Placed(address indexed player, uint256 rung);

    error AlreadyJoined();
    error NotOnTheLadder(address player);
    error OtherGame();
    error NoSingleWinner();
    error TooLate();
    error AlreadyCounted(bytes32 table);

    constructor(IReferee referee, IRules rules, uint256[] memory options) {
        (REFEREE, RULES, OPTIONS) = (referee, rules, keccak256(abi.encode(options)));
    }

    /// @notice Takes the lowest rung.
    function join() external {
        require(rung[msg.sender] == 0, AlreadyJoined());
        _place(msg.sender, ++players);
    }

    /// @notice Counts a recorded table. Anyone may report it, once, until the table's expiry.
    function report(Terms calldata terms) external {
        (bytes32 table, address[] memory winners) = REFEREE.winners(RULES, terms);
        require(
            terms.seats.length == 2 && keccak256(abi.encode(terms.options)) == OPTIONS,
            OtherGame()
        );
        require(winners.length == 1, NoSingleWinner());
        // Or else an old win could be kept until its loser has reached the top.
        // slither-disable-next-line timestamp
        require(block.timestamp <= terms.expiry, TooLate());
        require(!counted[table], AlreadyCounted(table));
        counted[table] = true;

        address winner = winners[0];
        address loser = terms.seats[terms.seats[0].account == winner ? 1 : 0].account;
        (uint256 winnersRung, uint256 losersRung) = (_rungOf(winner), _rungOf(loser));
        if (losersRung < winnersRung) {
            _place(winner, losersRung);
            _place(loser, winnersRung);
        }
    }

    function _place(address player, uint256 place) private {
        rung[player] = place;
        emit Placed(player, place);
    }

    function _rungOf(address player) private view returns (uint256 place) {
        place = rung[player];
        require(place != 0, NotOnTheLadder(player));
    }
}
