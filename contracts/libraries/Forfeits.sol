// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IForfeits, Standing} from "../interfaces/IForfeits.sol";
import {IRules, Need} from "../interfaces/IRules.sol";

/// @title Forfeits in a game of two players: the other one wins
/// @dev Any other game overrides `standing` and `_putOut`.
abstract contract Forfeits is IForfeits {
    /// @inheritdoc IForfeits
    function forfeit(bytes calldata game, uint256 seat) external pure returns (bytes memory) {
        bool isPlaying = standing(game, seat) == Standing.Playing;
        require(!_isOver(game), IRules.NotDue(Need.Over));
        require(isPlaying, ResultIsFinal(seat));
        return _putOut(game, seat);
    }

    /// @inheritdoc IForfeits
    function disqualify(bytes calldata game, uint256 seat) external pure returns (bytes memory) {
        standing(game, seat); // refuses an unknown seat
        return _putOut(game, seat);
    }

    /// @inheritdoc IForfeits
    function standing(bytes calldata game, uint256 seat) public pure virtual returns (Standing) {
        require(seat < 2, NoSuchSeat(seat));
        return _isOver(game) ? _result(game, seat) : Standing.Playing;
    }

    /// @dev The game in which `seat` takes no more part and is no winner, whatever its standing.
    function _putOut(
        bytes calldata game,
        uint256 seat
    ) internal pure virtual returns (bytes memory) {
        uint8 other = seat == 0 ? 2 : 1;
        uint8 winners = _isOver(game) ? uint8(game[2]) & other : other;
        return abi.encodePacked(Need.Over, game[1], winners, game[3:]);
    }

    function _isOver(bytes calldata game) internal pure returns (bool) {
        return Need(uint8(game[0])) == Need.Over;
    }

    /// @dev The standing of a seat in a game that is over.
    function _result(bytes calldata game, uint256 seat) internal pure returns (Standing) {
        return (uint8(game[2]) >> seat) & 1 == 1 ? Standing.Won : Standing.Lost;
    }
}
