"""The Ape project in the current folder, compiled anew only if it has to be."""

import hashlib
import sys
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from parlour.errors import ParlourError
from parlour.table.crypto import keccak


@cache
def project_contracts() -> dict[str, Any]:
    from ape import Project
    from ape.exceptions import ApeException

    root = Path.cwd()
    sources = [root / "ape-config.yaml", *sorted(root.glob("contracts/**/*.sol"))]
    ours = (path.read_bytes() for path in sources if ".cache" not in path.relative_to(root).parts)
    fingerprint, stamp = keccak(*ours).hex(), root / ".build" / "sources.keccak"
    stamp.parent.mkdir(exist_ok=True)
    with FileLock(stamp.with_suffix(".lock")):
        project = Project(root)
        is_fresh = (stamp.exists() and stamp.read_text() == fingerprint) or _is_current(project)
        if not is_fresh:
            print("Compiling the contracts…", file=sys.stderr)
        try:
            contracts = dict(project.load_contracts(use_cache=is_fresh))
        except ApeException:
            raise ParlourError("The contracts do not compile; 'ape compile' says why.") from None
        stamp.write_text(fingerprint)
    return contracts


def solc_output(project: Any, selection: dict[str, list[str]]) -> dict[str, Any]:
    """Parts of the compiler's output that Ape does not keep, with the project's own settings."""
    import solcx
    from ape import compilers

    with project.isolate_in_tempdir() as copy:
        inputs = compilers.solidity.get_standard_input_json(copy.sources.paths, project=copy)
        ((version, request),) = inputs.items()
        request["settings"]["outputSelection"] = {"*": selection}
        return solcx.compile_standard(
            request, solc_version=version.base_version, base_path=copy.path, allow_empty=True
        )


def _is_current(project: Any) -> bool:
    """Whether `ape compile` left everything up to date: it misses the importers of a changed file.

    A contract's code ends with the hash of its metadata, which covers every source and setting
    that went into it, and solc gives that metadata without compiling.
    """
    if not (built := project.manifest.contract_types):
        return False
    try:
        wanted = solc_output(project, {"*": ["metadata"]})["contracts"]
    except Exception:  # noqa: BLE001 - whatever is wrong, compiling will say it
        return False
    return all(
        _ipfs_digest(wanted[each.source_id][name]["metadata"].encode()) in code
        for name, each in built.items()
        if name in wanted.get(each.source_id, ()) and (code := each.get_runtime_bytecode())
    )


def _ipfs_digest(content: bytes) -> bytes:
    """SHA-256 of the content in the two protobuf wrappers of an IPFS file."""
    file = b"\x08\x02\x12" + _varint(len(content)) + content + b"\x18" + _varint(len(content))
    return hashlib.sha256(b"\x0a" + _varint(len(file)) + file).digest()


def _varint(number: int) -> bytes:
    rest, low = divmod(number, 128)
    return bytes([low | 128]) + _varint(rest) if rest else bytes([low])
