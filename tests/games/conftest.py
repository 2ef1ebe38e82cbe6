import pytest

from parlour.chain.artifacts import from_project
from parlour.chain.contract import Contract
from parlour.chain.deployments import deploy_embedded
from parlour.chain.rpc import RpcChain
from parlour.chain.rules import SolidityRules
from parlour.games.record import BadRecord, Record, Replay
from tools.anvil import Anvil


class Unchanging(RpcChain):
    def call(self, to, data, sender, block=None):
        """The rules keep no state, so there is no need to ask which block is the latest."""
        return super().call(to, data, sender, self._seen)


@pytest.fixture(scope="session")
def contracts(request):
    """On anvil, which runs them many times as fast as the embedded chain."""
    if "foundry" in (request.config.getoption("--network", None) or ""):
        yield request.getfixturevalue("contracts")  # where Ape can trace them
        return
    with Anvil() as anvil:
        node = Unchanging(anvil.uri, 0)
        addresses = deploy_embedded(node, from_project)
        yield {name: Contract(node, from_project(name), at) for name, at in addresses.items()}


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
