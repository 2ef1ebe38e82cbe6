// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice Whether a seat's result is still open.
enum Standing {
    Playing,
    Lost,
    Won
}

/// @title What it means when a seat quits
/// @notice `Forfeits` implements this for any game of two players.
interface IForfeits {
    /// @notice The game has no such seat.
    error NoSuchSeat(uint256 seat);
    /// @notice The seat has left or is out, so it has nothing to forfeit.
    error ResultIsFinal(uint256 seat);

    /// @notice Where a seat stands. Once the game is over, nobody is `Playing`.
    function standing(bytes calldata game, uint256 seat) external pure returns (Standing);

    /// @notice The game after a seat that is still playing has given up. It is never a winner.
    function forfeit(bytes calldata game, uint256 seat) external pure returns (bytes memory);

    /// @notice Like `forfeit`, but a final result is lost too, even in a game that is over.
    function disqualify(bytes calldata game, uint256 seat) external pure returns (bytes memory);
}
