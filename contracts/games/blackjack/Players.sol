// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Cards, Hand, Hands, PERFECT_PAIR} from "./Cards.sol";

uint256 constant MAX_HANDS = 4;

enum Presence {
    Seated,
    Leaving, // goes once this round is paid
    Gone,
    Forfeited // gone, and no winner
}

/// @dev Amounts are in half chips. A player who is not in the round has no hands.
struct Player {
    uint256 balance;
    uint256 startingBalance;
    uint256 bet;
    uint256 pairsBet;
    Presence presence;
    bool insured;
    uint256 firstCard; // every split hand starts with a card of this value too
    uint256 pairOdds;
    uint256 handCount;
    Hands hands;
}

/// @title One player's stakes and payment
library Players {
    using Players for Player;

    uint256 private constant BUST = 22;

    /// @dev The part of the balance that is not staked in this round.
    function spare(Player memory player) internal pure returns (uint256) {
        uint256 staked = player.pairsBet + (player.insured ? player.bet / 2 : 0);
        for (uint256 i = 0; i < player.handCount; ++i)
            staked += _stake(player, player.hands.get(i));
        return player.balance - staked;
    }

    function isGone(Player memory player) internal pure returns (bool) {
        return player.presence >= Presence.Gone;
    }

    function isWinner(Player memory player) internal pure returns (bool) {
        return player.presence != Presence.Forfeited && player.balance > player.startingBalance;
    }

    function hasNatural(Player memory player) internal pure returns (bool) {
        return player.handCount == 1 && player.hands.get(0).isTwoCard21();
    }

    /// @dev Whether any hand is neither bust nor a natural, so that the dealer must play.
    function isLive(Player memory player) internal pure returns (bool) {
        for (uint256 i = 0; i < player.handCount; ++i) {
            if (player.hands.get(i).hardTotal() <= 21) return !player.hasNatural();
        }
        return false;
    }

    function holdsPair(Player memory player, Hand hand) internal pure returns (bool) {
        return hand.size() == 2 && hand.hardTotal() == 2 * Cards.value(player.firstCard);
    }

    function mayAct(Player memory player, Hand hand) internal pure returns (bool) {
        bool splitAces = player.handCount > 1 && Cards.value(player.firstCard) == 1;
        return
            player.presence == Presence.Seated &&
            hand.total() < 21 &&
            !hand.isDoubled() &&
            !splitAces;
    }

    function receiveCard(Player memory player, uint256 index, uint256 card) internal pure {
        player.hands = player.hands.with(index, player.hands.get(index).plus(card));
    }

    /// @dev Settles every stake and clears the player's place for the next round.
    function pay(Player memory player, Hand dealer) internal pure {
        uint256 balance = uint256(int256(player.balance) + _net(player, dealer));
        player.balance = balance;
        if (player.presence == Presence.Leaving || balance < 2) player.presence = Presence.Gone;
        _clear(player);
    }

    /// @dev Loses every stake, and leaves.
    function forfeit(Player memory player) internal pure {
        (player.balance, player.presence) = (player.spare(), Presence.Forfeited);
        _clear(player);
    }

    /// @dev Pays every stake as well as the cards still to come could have, and leaves.
    function payInFull(Player memory player, Hand dealer) internal pure {
        bool mayMeetNatural = _mayBeNatural(dealer);
        Hand first = player.hands.get(0);
        bool isUnsplit = player.handCount == 1;
        (int256 bet, int256 net) = (int256(player.bet), int256(0));
        if (isUnsplit && _mayBeNatural(first)) net = (bet * 3) / 2;
        else net = _handsAgainst(player, BUST);
        if (mayMeetNatural && net < -bet) net = -bet;
        if (player.insured) net += mayMeetNatural ? bet : -bet / 2;
        if (isUnsplit && first.size() < 2) player.pairOdds = PERFECT_PAIR;
        player.balance = uint256(int256(player.balance) + net + _pairsNet(player));
        player.leave();
    }

    /// @dev Takes any stakes back, and leaves.
    function leave(Player memory player) internal pure {
        if (!player.isGone()) player.presence = Presence.Gone;
        _clear(player);
    }

    function _clear(Player memory player) private pure {
        (player.bet, player.pairsBet, player.insured) = (0, 0, false);
        (player.firstCard, player.pairOdds, player.handCount) = (0, 0, 0);
    }

    // No stake reaches 2**42, so nothing below can overflow.
    function _net(Player memory player, Hand dealer) private pure returns (int256 net) {
        int256 bet = int256(player.bet);
        net = _pairsNet(player);
        unchecked {
            if (dealer.isTwoCard21()) {
                if (!player.hasNatural()) net -= bet;
                if (player.insured) net += bet;
            } else {
                net += player.hasNatural() ? (bet * 3) / 2 : _handsAgainst(player, dealer.total());
                if (player.insured) net -= bet / 2;
            }
        }
    }

    function _pairsNet(Player memory player) private pure returns (int256) {
        int256 pairsBet = int256(player.pairsBet);
        unchecked {
            return player.pairOdds == 0 ? -pairsBet : pairsBet * int256(player.pairOdds);
        }
    }

    /// @dev Whether the hand is 21 in two cards, or could become that.
    function _mayBeNatural(Hand hand) private pure returns (bool) {
        if (hand.size() == 1) return hand.total() >= 10;
        return hand.size() == 0 || hand.isTwoCard21();
    }

    function _handsAgainst(
        Player memory player,
        uint256 dealerTotal
    ) private pure returns (int256 net) {
        for (uint256 i = 0; i < player.handCount; ++i) {
            Hand hand = player.hands.get(i);
            (uint256 total, int256 stake) = (hand.total(), int256(_stake(player, hand)));
            unchecked {
                if (total > 21) net -= stake;
                else if (dealerTotal > 21 || total > dealerTotal) net += stake;
                else if (total < dealerTotal) net -= stake;
            }
        }
    }

    function _stake(Player memory player, Hand hand) private pure returns (uint256) {
        return hand.isDoubled() ? 2 * player.bet : player.bet;
    }
}
