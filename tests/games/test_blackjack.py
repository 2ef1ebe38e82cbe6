import random
from itertools import product

import pytest

from parlour.games.blackjack import Blackjack
from parlour.games.blackjack.cards import CARD_NAMES
from parlour.games.match import Match
from parlour.testing.twins import Twins


def script(text):
    """Moves in which a bare card such as `AS` stands for `card AS`."""
    moves = []
    for part in text.split(","):
        words = part.split()
        moves += [f"card {word}" for word in words] if words[0] in CARD_NAMES else [part]
    return moves


@pytest.fixture
def table(replay):
    return lambda text, **options: replay("blackjack", script(text), **options)


@pytest.mark.parametrize(
    ("text", "net"),
    [
        ("bet 10, TS 9D KH, stand, 9C", 10),
        ("bet 10, TS 9D 8H, stand, 9C", 0),
        ("bet 10, TS 9D 7H, stand, 9C", -10),
        ("bet 10, TS 9D 2H, stand, 5C KC", 10),
        ("bet 10, TS 2D 6H, hit, KC 2C", -10),
        ("bet 10, AS 2D KH, 2C", 15),
        ("bet 1, AS 2D KH, 2C", 1.5),
        ("bet 10, AS KD KH, AC", 0),
        ("bet 10, 5S KD 6H, hit, TC AC", -10),
        ("bet 10, AS 5D KH, 6C", 15),
        ("bet 10, 5S 5D 6H, hit, TC 6C KC", 0),
        ("bet 10, AS 9D AH, hit, AD, hit, AC, hit, 7C 9C", 10),
        ("bet 10, TS AD 6H, decline, stand, 4C", 10),
        ("bet 10, AS 9D 5H, hit, 6C, hit, 8C, stand, 9C", 10),
        ("bet 10, 5S 9D 6H, double, 9C 9H", 20),
        ("bet 10, 5S 9D 6H, double, 2C 9H", -20),
        ("bet 10, TS 9D 6H, double, KC 2H", -20),
        ("bet 10, 5S 9D 6H, double, 7C 9H", 0),
        ("bet 10, KS 9D TH, split, AC AD 9C", 20),
        ("bet 10, AS 9D AH, split, AD AC 9C", -20),
        ("bet 10, 8S KD 8H, split, 3C, double, 9C 5D, hit, KC AC", -10),
        ("bet 10, 8S 9D 8H, split, KC, hit, KD KH, hit, KS 2C", -20),
        ("bet 10, 8S 9D 8H, split, KC, hit, KD KH, stand, 2C 5C", 0),
        ("bet 5, TS AD KH, insure, stand, 7C", 2.5),
        ("bet 5, TS AD KH, insure, stand, KC", 0),
        ("bet 10, AS AD KH, insure, KC", 10),
        ("bet 10, AS AD KH, insure, 2C", 10),
        ("bet 10, 5S AD 6H, insure, double, 2C KC", 0),
        ("bet 10 pairs 5, KH 9D QH, stand, 9C", 5),
        ("bet 10 pairs 5, 9H KD 9S, stand, AC", 20),
        ("bet 10 pairs 5, 8H 9D 8H, split, KC, stand, KD, stand, 9C", 125),
        ("bet 10 pairs 5, KH 9D QH, split, KH, stand, QH, stand, 9C", 15),
    ],
)
def test_round_pays(table, text, net):
    result = table(text)
    assert (result.get("scores"), result.get("legal")) == ([1000 + net], ["bet", "leave"])


@pytest.mark.parametrize(("first", "second"), list(product("SHDC", repeat=2)))
def test_perfect_pairs_pays_by_suit_and_colour(table, first, second):
    odds = 25 if first == second else 12 if (first in "HD") == (second in "HD") else 6
    assert table(f"bet 10 pairs 2, 9{first} TD 9{second}, stand, 8C")["scores"] == [1000 + 2 * odds]


@pytest.mark.parametrize("stands_on", [15, 16, 17])
@pytest.mark.parametrize("total", [14, 15, 16, 17])
@pytest.mark.parametrize("soft", [False, True])
def test_dealer_draws_under_the_limit_only(table, stands_on, total, soft):
    hole = "AC" if soft else "TC"
    result = table(f"bet 10, TS {total - 10 - soft}D KH, stand, {hole}", dealer_stands_on=stands_on)
    assert result["to_move"] == ("chance" if total < stands_on else 0)


@pytest.mark.parametrize(
    ("text", "legal"),
    [
        ("bet 10, KS 9D TH", "double hit leave split stand"),
        ("bet 10, KS 9D 9H", "double hit leave stand"),
        ("bet 10, 2S 9D 2H, hit, 2C", "hit leave stand"),
        ("bet 500, 8S 9D 8H", "double hit leave split stand"),
        ("bet 501, 8S 9D 8H", "hit leave stand"),
        ("bet 500 pairs 1, 8S 9D 8H", "hit leave stand"),
        ("bet 401, 8S AD 8H, insure", "hit leave stand"),
        ("bet 400, 8S AD 8H, insure", "double hit leave split stand"),
        ("bet 400, 8S 9D 8H, split, 8C", "hit leave stand"),
        ("bet 666, 8S AD 7H", "decline insure leave"),
        ("bet 667, 8S AD 7H", "hit leave stand"),
        ("bet 10, 8S 9D 8H, split, 8C, split, 8D, split, 8S", "double hit leave stand"),
    ],
)
def test_only_legal_verbs_are_open(table, text, legal):
    assert table(text)["legal"] == legal.split()
    for verb in {"hit", "stand", "double", "split", "insure", "decline"} - set(legal.split()):
        assert table(f"{text}, {verb}")["at"] == len(script(text))


@pytest.mark.parametrize(
    "bet", ["0", "-5", "1.5", "ten", "1001", "996 pairs 5", "10 pairs 0", "10 pairs", "", "9" * 30]
)
def test_bad_bet_is_refused(table, bet):
    assert table(f"bet {bet}")["at"] == 0


@pytest.mark.parametrize(
    ("bet", "needed", "free"), [("11", "$11", "$10.50"), ("9 pairs 2000", "$2,009", "$10.50")]
)
def test_bet_too_large_names_both_amounts(table, bet, needed, free):
    sentence = f"That needs {needed}, and only {free} is free to stake."
    assert table(f"bet {bet}", chips=10.5)["error"] == sentence


def test_insurance_may_take_the_last_half_chip(table):
    assert "insure" in table("bet 5, 8S AD 7H", chips=7.5)["legal"]
    assert "insure" not in table("bet 5, 8S AD 7H", chips=7)["legal"]


def test_largest_stakes_are_paid_exactly(table):
    most = 10**12
    first = f"bet {most}, bet 1 pairs {most - 1}, AS 9S 9D KH 9S, stand, 9C"
    second = f"bet {most} pairs {most}, leave, 9H TD 9H, stand, 8C"
    result = table(f"{first}, {second}", players=2, chips=most)
    assert result["scores"] == [27.5 * most, 26 * most - 25]


@pytest.mark.parametrize(("bet", "pairs"), [(0, 0), (10**12 + 1, 0), (1, 10**12 + 1)])
def test_stake_out_of_range_is_refused_as_bytes_too(contracts, bet, pairs):
    action = b"\0" + bet.to_bytes(5) + pairs.to_bytes(5)
    assert Twins(contracts["Blackjack"], Blackjack.start()).both("play", action) == (
        "StakeOutOfRange",
        (),
    )


@pytest.mark.parametrize("words", ["bet 10", "bet 10 pairs 5"])
def test_bet_comes_back_from_its_action(words):
    assert Blackjack.words(Blackjack.parse(words)) == words


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("leave", 1000),
        ("bet 10, TS AD KH, leave, KC", 990),
        ("bet 10, TS AD KH, leave, 7C", 1010),
        ("bet 10, TS 9D KH, split, 9C, leave, KD 9H", 1020),
        ("bet 1000, TS 9D 6H, stand, KC", 0),
        ("bet 5, AS 9D KH, 2C, bet 1007, TS 9D 6H, stand, KC", 0.5),
    ],
)
def test_game_ends_when_the_last_player_goes(table, text, score):
    result = table(text)
    assert (result["over"], result["scores"]) == (True, [score])
    assert result["winners"] == ([0] if score > 1000 else [])


@pytest.mark.parametrize("close_on_leave", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "leave, bet 10, TS 9D KH, stand, 9C",
        "bet 10, bet 10, TS TH 9D KS KH, leave, stand, 9C",
        "bet 1000, bet 10, TS TH 9D 2S KH, stand, stand, 9C",
    ],
)
def test_others_play_on_unless_the_table_closes(table, text, close_on_leave):
    result = table(text, players=2, close_on_leave=close_on_leave)
    assert (result["to_move"], result["scores"][1]) == (None if close_on_leave else 1, 1010)


def test_table_that_closes_on_leave_stays_open_while_all_stay(table):
    assert table("bet 10, TS 9D KH, stand, 9C", close_on_leave=True)["to_move"] == 0


def test_six_players_are_dealt_and_paid_in_seat_order(table):
    bets = ", ".join(f"bet {seat + 1}" for seat in range(6))
    deal = "TS TS TS TS TS TS 9D AH KH 9H 8H 7H 6H"
    result = table(f"{bets}, {deal}, {'stand, ' * 5} 9C, {', '.join(['leave'] * 6)}", players=6)
    assert result["scores"] == [1001.5, 1002, 1003, 1000, 995, 994]
    assert result["winners"] == [0, 1, 2]


def test_each_player_may_bring_their_own_chips(table):
    assert table("leave, leave", players=2, chips=[7.5, 20])["scores"] == [7.5, 20]


@pytest.mark.parametrize("chips", [0, 0.5, 1.25, -1, "9", True, [5, 5], 1e13, float("nan"), None])
def test_bad_chips_are_refused(table, chips):
    assert table("leave", chips=chips)["at"] is None


@pytest.mark.parametrize("decks", [1, 2, 3])
def test_shoe_holds_one_copy_a_deck(table, decks):
    moves = f"bet 1, bet 1, {'AS ' * (decks + 1)}"
    assert table(moves, decks=decks, players=2) == {
        "error": "The shoe has no AS left.",
        "at": decks + 2,
    }


def test_ten_may_be_written_as_10(replay):
    assert replay("blackjack", "bet 2, card 10s, card 9D, card AH, card 2C")["scores"] == [1003]


@pytest.mark.parametrize(
    ("hits", "refilled"), [("2C, hit, 3S", False), ("2C, hit, 3S, hit, 3H", True)]
)
def test_shoe_is_refilled_only_below_half(table, hits, refilled):
    """These rounds take 26 cards of one deck, or 27. The next asks for the first of them again."""
    rounds = [f"bet 1, {rank}S {rank}H {rank}D, stand, {rank}C" for rank in "KQJT9"]
    text = f"{', '.join(rounds)}, bet 1, 2S 8D 2H, hit, {hits}, stand, 8C, bet 1, KS"
    assert table(text, decks=1).get("error") == (None if refilled else "The shoe has no KS left.")


def test_shoe_that_runs_empty_within_a_round_is_replaced(replay):
    """Six players who take every card they can get through one deck's second half."""
    for seed in range(200):
        rng, moves, emptied = random.Random(seed), [], False
        match = Match(Blackjack.start({"players": 6, "decks": 1}))
        while (view := match.view(match.game.seat)).rounds_paid < 3:
            greedy = [move for move in ("bet 1", "decline", "split", "hit") if move in view.moves]
            if view.rounds_paid == 0 and "stand" in view.moves:
                greedy = ["stand"]
            moves.append(greedy[0] if greedy else match.game.words(match.game.outcome(rng)))
            match.play(moves[-1])
            after = match.view()
            emptied |= (view.cards_left, after.cards_left) == (1, 52) and after.phase != "bets"
        if emptied:
            break
    assert emptied
    assert replay("blackjack", moves, players=6, decks=1)["scores"] == list(match.game.scores)


def test_dealer_draws_nothing_against_a_hand_of_22(table):
    assert table("bet 10, TS 2D 6H, hit, 6C 2C")["legal"] == ["bet", "leave"]


def test_player_with_one_chip_stays_and_one_with_half_a_chip_is_out(table):
    lost = "bet 1, TS 9D 7H, stand, 9C"
    assert [table(lost, chips=chips)["over"] for chips in (2, 1.5)] == [False, True]


def test_table_is_told_when_to_leave_and_what_those_who_stay_bring():
    match = Match(game := Blackjack.start({"players": 2} | Blackjack.SHARED_OPTIONS))
    seen = []
    for move in script("bet 10, bet 20, TS TD 9D 9S 7H, stand, stand, 9C, bet 1, leave"):
        match.play(move)
        seen.append(game.has_played(1))
    assert seen.index(True) == 9
    assert (seen[-1], game.has_played(2), game.options["close_on_leave"]) == (False, False, True)
    assert game.next_options([1]) == game.options | {"players": 1, "chips": [980]}


def test_each_player_faces_the_dealer_with_the_hand_in_play():
    match = Match(game := Blackjack.start({"players": 2}))
    assert game.facing(0)[2].total == 0
    for move in script("bet 10, bet 10, 8S TD 9D 8H 7H, split, TS, stand, 2S"):
        match.play(move)
    assert [game.facing(seat)[2].total for seat in (0, 1)] == [10, 17]
