// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Random} from "../../libraries/Random.sol";
import {Words} from "../../libraries/Words.sol";

// A card is 4 * rank + suit, with ranks A 2 … 9 T J Q K and suits S H D C counted from 0.
uint256 constant DECK_SIZE = 52;
uint256 constant PERFECT_PAIR = 25;

/// @dev All that the rules need to know about some cards, a byte each: their total with every ace
/// as 1, how many they are, whether one is an ace, and whether the bet on them is doubled.
type Hand is uint256;

/// @dev A player's hands, four bytes each, the first hand highest. The bytes after the last hand
/// in use mean nothing.
type Hands is bytes32;

using Cards for Hand global;
using Cards for Hands global;

Hand constant NO_CARDS = Hand.wrap(0);

struct Shoe {
    uint256 capacity;
    uint256 drawnCount;
    uint256 drawn; // four bits a card: how many copies have left the shoe
}

/// @title What cards are worth
/// @dev Nothing here can overflow: a card is below 52, and no hand passes 30 or draws past 21.
library Cards {
    /// @dev An ace counts 1 here.
    function value(uint256 card) internal pure returns (uint256) {
        unchecked {
            return card >= 36 ? 10 : card / 4 + 1;
        }
    }

    /// @dev What Perfect Pairs pays to 1, or 0 for no pair.
    function pairOdds(uint256 first, uint256 second) internal pure returns (uint256) {
        if (first / 4 != second / 4) return 0;
        if (first == second) return PERFECT_PAIR;
        // Spades and clubs are 0 and 3, hearts and diamonds 1 and 2.
        return (first % 4) + (second % 4) == 3 ? 12 : 6;
    }

    function plus(Hand hand, uint256 card) internal pure returns (Hand) {
        unchecked {
            uint256 counted = Hand.unwrap(hand) + (value(card) << 24) + (1 << 16);
            return Hand.wrap(card < 4 ? counted | (1 << 8) : counted);
        }
    }

    function doubled(Hand hand) internal pure returns (Hand) {
        return Hand.wrap(Hand.unwrap(hand) | 1);
    }

    function hardTotal(Hand hand) internal pure returns (uint256) {
        return Hand.unwrap(hand) >> 24;
    }

    function size(Hand hand) internal pure returns (uint256) {
        return uint8(Hand.unwrap(hand) >> 16);
    }

    function hasAce(Hand hand) internal pure returns (bool) {
        return Hand.unwrap(hand) & (1 << 8) != 0;
    }

    function isDoubled(Hand hand) internal pure returns (bool) {
        return Hand.unwrap(hand) & 1 != 0;
    }

    function total(Hand hand) internal pure returns (uint256) {
        uint256 hard = hand.hardTotal();
        unchecked {
            return hard <= 11 && hand.hasAce() ? hard + 10 : hard;
        }
    }

    function isTwoCard21(Hand hand) internal pure returns (bool) {
        return hand.size() == 2 && hand.total() == 21;
    }

    function get(Hands hands, uint256 index) internal pure returns (Hand) {
        return Hand.wrap(Words.field(Hands.unwrap(hands), index << 2, 4));
    }

    function with(Hands hands, uint256 index, Hand hand) internal pure returns (Hands) {
        return Hands.wrap(Words.with(Hands.unwrap(hands), index << 2, 4, Hand.unwrap(hand)));
    }
}

/// @title Drawing without replacement
library Shoes {
    using Random for Random.Stream;

    /// @dev Picks among all the cards of a full shoe until it finds one that is still there.
    function pick(Shoe memory shoe, Random.Stream memory stream) internal pure returns (uint256) {
        uint256 place;
        do place = stream.below(shoe.capacity); while (
            place / DECK_SIZE < _copiesDrawn(shoe, place % DECK_SIZE)
        );
        return place % DECK_SIZE;
    }

    function holds(Shoe memory shoe, uint256 card) internal pure returns (bool) {
        return _copiesDrawn(shoe, card) < shoe.capacity / DECK_SIZE;
    }

    function take(Shoe memory shoe, uint256 card) internal pure {
        // At most eight copies of a card are drawn, and 416 cards in all.
        unchecked {
            shoe.drawn += 1 << (card << 2);
            if (++shoe.drawnCount == shoe.capacity) _refill(shoe);
        }
    }

    function refillIfLow(Shoe memory shoe) internal pure {
        if (shoe.drawnCount > shoe.capacity / 2) _refill(shoe);
    }

    function _refill(Shoe memory shoe) private pure {
        (shoe.drawn, shoe.drawnCount) = (0, 0);
    }

    function _copiesDrawn(Shoe memory shoe, uint256 card) private pure returns (uint256) {
        return (shoe.drawn >> (card << 2)) & 15;
    }
}
