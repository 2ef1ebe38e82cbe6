#!/bin/sh
# Runs Slither on the contracts, and fails on any finding. It gets an environment of its own,
# because it asks for other versions of libraries than the locked ones.
set -eu
cd "$(dirname "$0")/.."

version=0.11.6
folder=.cache/slither-$version
if [ ! -e "$folder/.ready" ]; then
    .venv/bin/python -m venv "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check "slither-analyzer==$version"
    touch "$folder/.ready"
fi

# npm's solc takes its work only as standard JSON.
.venv/bin/python - >"$folder/input.json" <<'PYTHON'
import json
from pathlib import Path

paths = (path for path in sorted(Path("contracts").rglob("*.sol")) if ".cache" not in path.parts)
settings = {
    "viaIR": True,
    "evmVersion": "cancun",
    "optimizer": {"enabled": True},
    "remappings": ["@openzeppelin/=node_modules/@openzeppelin/"],
}
sources = {str(path): {"content": path.read_text()} for path in paths}
print(json.dumps({"language": "Solidity", "sources": sources, "settings": settings}))
PYTHON

exec "$folder/bin/slither" "$folder/input.json" --compile-force-framework solc-json \
    --solc .venv/solc/solc-v* --filter-paths node_modules/ --fail-pedantic \
    --triage-database tools/slither.db.json "$@"
