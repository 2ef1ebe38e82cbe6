import gc
import multiprocessing
import os
import secrets
import shlex
import sys

import click
import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import create_engine, make_url

from parlour.chain.artifacts import from_project
from parlour.chain.contract import Contract
from parlour.chain.deployments import deploy_embedded
from parlour.chain.embedded import EmbeddedChain
from parlour.cli import main
from tests.support.console import Process, Ran
from tests.support.reports import TracedChain, reporting
from tools.anvil import Anvil

_common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=10, derandomize=True, **_common)
settings.register_profile("long", max_examples=300, **_common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_collection_finish():
    """Otherwise the collector keeps walking Ape and every test, for a tenth of the run."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_sessionfinish():
    """Python would wait for a command that a failed fixture left running."""
    for child in multiprocessing.active_children():
        child.kill()


def pytest_terminal_summary(terminalreporter, config):
    wants_report = config.getoption("--gas", None) or config.getoption("--coverage", None)
    if wants_report and "foundry" not in (config.getoption("--network") or ""):
        terminalreporter.write_line("The embedded chain cannot trace; 'make report' uses anvil.")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the data of whoever runs it."""
    monkeypatch.setenv("PARLOUR_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("PARLOUR_DATABASE_URL", raising=False)
    return tmp_path / "home"


@pytest.fixture(params=["sqlite", "postgresql"])
def each_database(request, home, monkeypatch):
    """Runs the test on SQLite, and on a new database of a PostgreSQL server."""
    if request.param == "sqlite":
        yield
        return
    if not (server := os.environ.get("PARLOUR_TEST_DATABASE_URL")):
        pytest.skip("PostgreSQL is not tested: PARLOUR_TEST_DATABASE_URL names no server.")
    url, name = make_url(server), f"parlour_test_{secrets.token_hex(8)}"
    engine = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        own = url.set(database=name).render_as_string(hide_password=False)
        monkeypatch.setenv("PARLOUR_DATABASE_URL", own)
        yield
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(scope="session")
def evm(chain, pytestconfig):
    if chain.provider.name == "test":
        return EmbeddedChain(chain.provider)
    return TracedChain(chain.provider, pytestconfig.getoption("--coverage"))


@pytest.fixture(scope="session")
def contracts(evm, pytestconfig):
    """Every contract, freshly compiled and deployed, by name."""
    addresses = deploy_embedded(evm, from_project)
    deployed = {name: Contract(evm, from_project(name), at) for name, at in addresses.items()}
    for contract in deployed.values():
        deployed["Referee"].learn_errors(contract.artifact.abi)
    with reporting(evm, addresses, pytestconfig.pluginmanager.get_plugin("ape-test")):
        yield deployed


@pytest.fixture
def anvil():
    with Anvil() as running:
        yield running


@pytest.fixture
def parlour(capfd, tmp_path):
    """Runs a command line in this process, which spares each test the import of Ape."""

    def run(line, typed=b""):
        (tmp_path / "typed").write_bytes(typed.encode() if isinstance(typed, str) else typed)
        capfd.readouterr()
        keyboard, stdin, status = os.dup(0), sys.stdin, 0
        with (tmp_path / "typed").open() as sys.stdin:
            os.dup2(sys.stdin.fileno(), 0)
            try:
                main(shlex.split(line), "parlour", standalone_mode=False)
            except SystemExit as stop:
                status = int(stop.code)
            except click.UsageError as error:
                error.show()
                status = error.exit_code
            finally:
                os.dup2(keyboard, 0)
                os.close(keyboard)
                sys.stdin = stdin
        return Ran(status, *capfd.readouterr())

    return run


@pytest.fixture
def start():
    """Starts a command in another process, which ends with the test."""
    started = []

    def run(*words, **details):
        started.append(Process(*words, **details))
        return started[-1]

    yield run
    for process in started:
        process.kill()
