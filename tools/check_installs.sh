#!/bin/sh
# Installs the package outside the checkout, from a wheel and from a git address, and plays with it
# where there is no Node and no Solidity compiler. Liar's Dice is built and played beside the wheel.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

play_and_serve() {
    env -i PATH="$work/venv/bin" HOME="$work/user" python "$root/tools/try_install.py" "$@"
}

"$root/.venv/bin/pip" wheel --quiet --no-deps --no-build-isolation "$root"
"$root/.venv/bin/python" -m venv venv
pip="venv/bin/pip --quiet --disable-pip-version-check"

echo "From a wheel:"
# The locked versions, so that a release elsewhere cannot fail this run.
$pip install --constraint "$root/requirements.lock" parlour-*.whl ape-solidity
cp -r "$root/examples/liars-dice" game
rm game/liars_dice/LiarsDice.json
(
    cd game
    export APE_DATA_FOLDER="$work/ape" SOLCX_BINARY_PATH="$root/.venv/solc"
    ../venv/bin/ape run export
    "$root/.venv/bin/pip" wheel --quiet --no-deps --no-build-isolation --wheel-dir .. .
    "$work/venv/bin/pip" install --quiet --disable-pip-version-check ../liars_dice-*.whl
    # So that the tests can only find the installed copy.
    rm -r liars_dice
    ../venv/bin/ape test --quiet -rs
)
play_and_serve liars-dice

echo "From git:"
$pip uninstall --yes parlour liars-dice ape-solidity
$pip install --constraint "$root/requirements.lock" "git+file://$root"
play_and_serve
