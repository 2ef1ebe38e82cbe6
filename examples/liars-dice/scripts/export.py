"""`ape run export` puts the compiled contract where Parlour looks: beside the Python rules."""

from ape import project


def main() -> None:
    contract = project.load_contracts(use_cache=False)["LiarsDice"].contract_type
    text = contract.model_dump_json(include={"abi", "deployment_bytecode", "runtime_bytecode"})
    (project.path / "liars_dice" / "LiarsDice.json").write_text(text + "\n")
