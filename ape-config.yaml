name: parlour

plugins:
  - name: solidity
  - name: base

dependencies:
  - name: openzeppelin
    npm: "@openzeppelin/contracts"
    version: 5.7.0
    config_override:
      # Not the whole package: Ape copies this under contracts/, where it sees only 500 files.
      contracts_folder: utils

solidity:
  version: 0.8.39
  evm_version: cancun
  via_ir: true
  optimization_runs: 1000000
  import_remapping:
    - "@openzeppelin/contracts=openzeppelin/5.7.0"
