// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IRules, ISecretRules, Need} from "../interfaces/IRules.sol";
import {Forfeits} from "../libraries/Forfeits.sol";
import {Inputs} from "../libraries/Inputs.sol";

/// @title Even or Odd for two, which nobody can predict
/// @notice No options. Each seat seals 1 or 2 fingers. Seat 0 wins an even sum, seat 1 an odd one.
/// @dev A game is five bytes: the need, the seat in turn, the winners, and each seat's fingers.
contract Morra is ISecretRules, Forfeits {
    using Inputs for uint256[];

    error NoSuchFingers(uint8 fingers);

    /// @inheritdoc IRules
    function setup(uint256[] calldata options) external pure returns (bytes memory, uint256) {
        options.expectCount(0);
        return (abi.encodePacked(Need.Seal, bytes4(0)), 2);
    }

    /// @inheritdoc IRules
    function play(bytes calldata, bytes calldata) external pure returns (bytes memory) {
        revert MalformedAction();
    }

    /// @inheritdoc IRules
    function draw(bytes calldata game, bytes32) external pure returns (bytes memory) {
        revert NotDue(_need(game));
    }

    /// @inheritdoc IRules
    function report(
        bytes calldata game
    ) external pure returns (uint256[] memory scores, uint256 verbs) {
        scores = new uint256[](2);
        (scores[0], scores[1]) = (uint8(game[3]), uint8(game[4]));
        verbs = _need(game) == Need.Seal ? 1 : 0;
    }

    /// @inheritdoc ISecretRules
    function checkSecret(bytes calldata secret) external pure {
        require(secret.length == 1, MalformedAction());
        require(_isLegal(secret), NoSuchFingers(uint8(secret[0])));
    }

    /// @inheritdoc ISecretRules
    function seal(bytes calldata game) external pure returns (bytes memory) {
        require(_need(game) == Need.Seal, NotDue(_need(game)));
        if (game[1] == 0) return abi.encodePacked(Need.Seal, uint8(1), bytes3(0));
        return abi.encodePacked(Need.Open, bytes4(0));
    }

    /// @inheritdoc ISecretRules
    function open(bytes calldata game, bytes calldata secret) external pure returns (bytes memory) {
        require(_need(game) == Need.Open, NotDue(_need(game)));
        uint8 seat = uint8(game[1]);
        // Nobody could check the secret while it was sealed, so an illegal one loses now.
        if (!_isLegal(secret)) return abi.encodePacked(Need.Over, seat, _bit(1 - seat), game[3:]);
        if (seat == 0) return abi.encodePacked(Need.Open, uint8(1), uint8(0), secret, uint8(0));

        uint8 winner = (uint8(game[3]) + uint8(secret[0])) % 2;
        return abi.encodePacked(Need.Over, seat, _bit(winner), game[3], secret);
    }

    function _isLegal(bytes calldata secret) private pure returns (bool) {
        return secret.length == 1 && (secret[0] == 0x01 || secret[0] == 0x02);
    }

    function _need(bytes calldata game) private pure returns (Need) {
        return Need(uint8(game[0]));
    }

    function _bit(uint8 seat) private pure returns (uint8) {
        return uint8(1) << seat;
    }
}
