"""Five parlour games on Ethereum, refereed by contracts."""
