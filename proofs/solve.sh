#!/bin/sh
# Asks yices about one of halmos's queries, without the axioms that no two hashes collide. They
# take five sixths of its time, and what holds without them holds with them.
awk '/^\(/ { if (form !~ /^\(assert.*f_inv_sha3/) print form; form = "" }
     { form = form $0 "\n" } END { print form }' "$1" | yices-smt2 --smt2-model-format
