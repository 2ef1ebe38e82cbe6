// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {ECDSA} from "@openzeppelin/contracts/utils/cryptography/ECDSA.sol";
import {Hashes} from "@openzeppelin/contracts/utils/cryptography/Hashes.sol";
import {MessageHashUtils} from "@openzeppelin/contracts/utils/cryptography/MessageHashUtils.sol";
import {Seat, Terms} from "../interfaces/IReferee.sol";
import {Words} from "./Words.sol";

/// @title What seats sign, and who signed it
library Messages {
    using Words for bytes;

    uint256 internal constant SIGNATURE_SIZE = 64;

    bytes32 private constant DOMAIN_TYPE = keccak256(
        "EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)"
    );
    bytes32 private constant SEAT_TYPE = keccak256(
        "Seat(address account,address key,bytes32 commitment)"
    );
    bytes32 private constant TERMS_TYPE = keccak256(
        "Terms(address rules,uint256[] options,uint32 clock,uint40 expiry,bytes32 salt,Seat[] seats)"
        "Seat(address account,address key,bytes32 commitment)"
    );

    // The domain is hashed on every call rather than kept in an immutable: every deployment then
    // has the same code, which a client can compare with its own.
    function id(Terms calldata terms) internal view returns (bytes32) {
        bytes32 domain = keccak256(
            abi.encode(
                DOMAIN_TYPE,
                keccak256("Parlour"),
                keccak256("1"),
                block.chainid,
                address(this)
            )
        );
        bytes32 termsHash = keccak256(
            abi.encode(
                TERMS_TYPE,
                terms.rules,
                keccak256(abi.encodePacked(terms.options)),
                terms.clock,
                terms.expiry,
                terms.salt,
                _hash(terms.seats)
            )
        );
        return MessageHashUtils.toTypedDataHash(domain, termsHash);
    }

    // The table id binds the rest to a chain and a referee. No wallet ever signs them.
    function state(bytes32 table, uint32 n, bytes32 stateHash) internal pure returns (bytes32) {
        return
            Hashes.efficientKeccak256(
                Hashes.efficientKeccak256(table, bytes32(uint256(n))),
                stateHash
            );
    }

    function resignation(bytes32 table) internal pure returns (bytes32) {
        return keccak256(abi.encodePacked("Parlour resignation", table));
    }

    function clockRequest(bytes32 table, uint32 n) internal pure returns (bytes32) {
        return keccak256(abi.encodePacked("Parlour clock", table, n));
    }

    function waiver(bytes32 table, bytes32 stateHash) internal pure returns (bytes32) {
        return keccak256(abi.encodePacked("Parlour waiver", table, stateHash));
    }

    /// @dev Whether `signer`'s signature on `message` starts at byte `start` of `data`.
    function signed(
        address signer,
        bytes32 message,
        bytes calldata data,
        uint256 start
    ) internal pure returns (bool) {
        if (next(start) > data.length) return false;
        bytes32 vs;
        unchecked {
            vs = data.wordAt(start + 32);
        }
        // slither-disable-next-line unused-return
        (address found, ECDSA.RecoverError fault, ) = ECDSA.tryRecover(
            message,
            data.wordAt(start),
            vs
        );
        return fault == ECDSA.RecoverError.NoError && found == signer;
    }

    /// @dev Where a signature ends. `start` counts bytes of calldata, so this cannot overflow.
    function next(uint256 start) internal pure returns (uint256) {
        unchecked {
            return start + SIGNATURE_SIZE;
        }
    }

    // slither-disable-start assembly
    /// @dev The EIP-712 hash of the list. In calldata a seat already is its three encoded words.
    function _hash(Seat[] calldata seats) private pure returns (bytes32 result) {
        bytes32 seatType = SEAT_TYPE;
        // solhint-disable-next-line no-inline-assembly
        assembly ("memory-safe") {
            let hashes := mload(0x40)
            let cursor := hashes
            for {
                let i := 0
            } lt(i, seats.length) {
                i := add(i, 1)
            } {
                mstore(cursor, seatType)
                calldatacopy(add(cursor, 32), add(seats.offset, mul(i, 96)), 96)
                mstore(cursor, keccak256(cursor, 128))
                cursor := add(cursor, 32)
            }
            result := keccak256(hashes, sub(cursor, hashes))
        }
    }
    // slither-disable-end assembly
}
