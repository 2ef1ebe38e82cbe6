import pytest

from parlour.chain.rules import SolidityRules
from parlour.games.record import BadRecord, Record, Replay


@pytest.fixture
def replay(contracts):
    """Replays a record on both twins, which must agree. Moves are one text, split at commas."""

    def solidity(game):
        return SolidityRules(contracts[game.title], type(game), game.numbers)

    def run(record, judge_for):
        try:
            replayed = Replay(record, judge_for)
            assert isinstance(replayed.match.judge, SolidityRules) == bool(judge_for)
            return replayed.run()
        except BadRecord as error:
            return {"error": str(error), "at": error.at}

    def on_both(game, moves, /, **options):
        if isinstance(moves, str):
            moves = [move for move in moves.split(",") if move.strip()]
        record = Record(game, options, moves)
        result = run(record, None)
        assert run(record, solidity) == result
        return result

    return on_both
