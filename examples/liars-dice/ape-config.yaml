name: liars-dice

dependencies:
  - name: parlour
    site_package: parlour
    # Without a version, Ape would look the name up on PyPI.
    version: 0.1.0

solidity:
  version: 0.8.39
  evm_version: cancun
  via_ir: true
