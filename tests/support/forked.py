"""A real process for an installed command, forked from one that has the big libraries loaded.

Importing those takes several times as long as most games do. Parlour and Ape read their
environment when they are imported, so each process imports them for itself.
"""

import gc
import io
import multiprocessing
import os
import runpy
import sys

_LIBRARIES = """
    alembic.command alembic.config click coincurve eth.vm.forks eth_account eth_bloom eth_tester
    ethpm_types evm_trace fastapi filelock httpx numpy pandas prompt_toolkit pydantic_settings
    regex rich.console sqlalchemy.dialects.postgresql sqlalchemy.dialects.sqlite uvicorn web3
    websockets.asyncio.client websockets.asyncio.server yaml
"""
_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(_LIBRARIES.split())


def fork(command, env, cwd=None):
    """The process, its keyboard and its output. It has no terminal."""
    (keys, keyboard), (output, screen) = _forks.Pipe(duplex=False), _forks.Pipe(duplex=False)
    process = _forks.Process(target=_run, args=(command, env, cwd or os.curdir, keys, screen))
    with keys, keyboard, output, screen:
        process.start()
        return process, _file_of(keyboard, "wb"), _file_of(output, "rb")


def _file_of(end, mode):
    return os.fdopen(os.dup(end.fileno()), mode)


def _run(command, env, cwd, keys, screen):
    gc.freeze()
    os.setsid()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.stdin.close()
    for descriptor, end in enumerate((keys, screen, screen)):
        os.dup2(end.fileno(), descriptor)
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(io.FileIO(descriptor, "w", closefd=False), write_through=True)
        for descriptor in (1, 2)
    )
    sys.path[:0] = filter(None, env.get("PYTHONPATH", "").split(os.pathsep))
    sys.argv = command
    runpy.run_path(command[0], run_name="__main__")
