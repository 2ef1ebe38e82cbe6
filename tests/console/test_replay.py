import json
from pathlib import Path

import pytest

CASES = Path(__file__).parents[1] / "games" / "cases.jsonl"
GOOD = '{"game": "pig", "options": {"players": 2}, "moves": ["roll", "dice 3 4", "hold"]}'
RESULT = {"over": False, "winners": [], "scores": [7, 0], "to_move": 1, "legal": ["roll"]}


def test_broken_records_do_not_stop_the_others(parlour):
    illegal = '{"game": "pig", "moves": ["roll", "dice 3 3", "hold"]}'
    ran = parlour("replay - --json", "\r\n".join(["\ufeff" + GOOD, illegal, "{oops", GOOD]))
    assert ran.status == 1
    first, second, third, fourth = ran.lines
    assert first == fourth == RESULT
    assert second == {"error": "After a double you must roll again.", "at": 2}
    assert third["at"] is None


def test_solidity_rules_give_the_same_output(parlour, contracts):
    in_python = parlour(f"replay {CASES} --json")
    assert len(in_python.lines) == len(CASES.read_text().splitlines())
    assert parlour(f"replay {CASES} --json --on-chain") == in_python


def test_every_case_can_be_shown(parlour):
    ran, results = parlour(f"replay {CASES}"), parlour(f"replay {CASES} --json").lines
    assert len(ran.err.splitlines()) == sum("error" in result for result in results)
    assert ran.out.count("The game is not over.") == sum(r.get("over") is False for r in results)


def test_names_in_a_record_stay_text(parlour):
    record = json.loads(GOOD) | {"names": ["\x1b[2J[bold]A", "B\u202e"]}
    out = parlour("replay -", json.dumps(record)).out
    assert "[2J[bold]A" in out
    assert not {"\x1b", "\u202e"} & set(out)


@pytest.mark.parametrize(
    ("file", "cause"),
    [("missing.json", "no such file"), ("/", "is a directory"), ("-", "no record")],
)
def test_unreadable_file_gets_one_sentence(parlour, file, cause):
    assert cause in parlour(f"replay {file}").complaint


def test_endless_file_is_refused_at_the_size_limit(parlour):
    assert parlour("replay /dev/zero").complaint == "The file is larger than 64 MB."


def test_replay_tells_who_forfeited_and_why(parlour):
    record = {
        "game": "pig",
        "options": {"players": 3},
        "names": ["Ann", "Bob", "Cy"],
        "moves": ["roll", "dice 3 4", " FORFEIT  0", "forfeit 2"],
        "forfeits": [{"by": 2, "how": "timed out"}, "nonsense"],
    }
    shown = parlour("replay -", json.dumps(record)).out
    assert "Ann forfeits.\nCy ran out of time.\n" in shown
    assert "Bob wins!" in shown
