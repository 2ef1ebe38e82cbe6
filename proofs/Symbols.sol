// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Standing} from "../contracts/interfaces/IForfeits.sol";
import {Need} from "../contracts/interfaces/IRules.sol";

interface IVm {
    function etch(address account, bytes calldata code) external;
    function prank(address sender) external;
    function warp(uint256 time) external;
    function envBytes(string calldata name) external view returns (bytes memory);
    function envUint(string calldata name) external view returns (uint256);
    function load(address account, bytes32 slot) external view returns (uint256);
    function assume(bool condition) external pure;
}

interface ISvm {
    function enableSymbolicStorage(address account) external;
    function createUint(uint256 bits, string calldata name) external pure returns (uint256);
    function createBytes(uint256 size, string calldata name) external pure returns (bytes memory);
}

IVm constant VM = IVm(address(uint160(uint256(keccak256("hevm cheat code")))));
ISvm constant SVM = ISvm(address(uint160(uint256(keccak256("svm cheat code")))));

/// @title Symbolic values, each of which stands for all values of its size
library Any {
    function number(uint256 bits) internal pure returns (uint256) {
        return SVM.createUint(bits, "number");
    }

    function data(uint256 size) internal pure returns (bytes memory) {
        return size == 0 ? bytes("") : SVM.createBytes(size, "data");
    }

    /// @dev Each number below `count` on a path of its own, as halmos needs of sizes and indexes.
    function below(uint256 count) internal pure returns (uint256 chosen) {
        while (chosen + 1 < count && number(1) == 1) ++chosen;
    }

    /// @dev With a payload of each size that the referee tells apart.
    function step() internal pure returns (bytes memory) {
        uint8 size = [0, 1, 32, 64][below(4)];
        return abi.encodePacked(size, data(size), data(64));
    }
}

/// @title Logic that, unlike || and &&, does not double the paths to explore
library Logic {
    function or(bool a, bool b) internal pure returns (bool) {
        return bit(a) | bit(b) == 1;
    }

    function and(bool a, bool b) internal pure returns (bool) {
        return bit(a) & bit(b) == 1;
    }

    function implies(bool a, bool b) internal pure returns (bool) {
        return or(!a, b);
    }

    function bit(bool truth) internal pure returns (uint256 result) {
        assembly ("memory-safe") {
            result := iszero(iszero(truth))
        }
    }
}

/// @title Rules with any one answer to each question, so that the proofs hold for every game
/// @dev Of a game the referee reads three bytes: what is needed, from whom, and the winners.
contract AnyRules {
    uint256 public seats;
    bool public hasDealer;
    uint8 private _standing;
    bytes3 private _game;

    function begin() external {
        (seats, hasDealer) = (VM.envUint("SEATS"), Any.number(1) == 1);
        (_standing, _game) = (uint8(Any.number(8)), bytes3(uint24(Any.number(24))));
        VM.assume(Logic.and(_standing <= uint8(Standing.Won), uint8(_game[0]) <= uint8(Need.Over)));
    }

    fallback(bytes calldata) external returns (bytes memory) {
        return abi.encode(abi.encodePacked(_game));
    }

    function setup(uint256[] calldata) external view returns (bytes memory, uint256) {
        return (abi.encodePacked(_game), seats);
    }

    function report(bytes calldata) external view returns (uint256[] memory, uint256) {
        if (hasDealer) return (new uint256[](seats - 1), 0);
        return (new uint256[](seats), 0);
    }

    function standing(bytes calldata, uint256) external view returns (uint8) {
        return _standing;
    }

    function playsOn() external view returns (bool) {
        return Logic.and(_standing == uint8(Standing.Playing), uint8(_game[0]) == uint8(Need.Move));
    }
}
