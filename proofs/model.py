"""Check table.pml with spin: it holds as it is, and fails without any one of its safeguards."""

import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MODEL = Path(__file__).with_name("table.pml")
SAFEGUARDS = re.findall(r"^#define ([A-Z_]+) +\d+\b", MODEL.read_text().split("#ifndef")[0], re.M)


def search(without: str = "0") -> tuple[str | None, int]:
    """The first error that an exhaustive search finds, and how many states it stored."""
    commands = (
        ["spin", f"-DWITHOUT={without}", "-a", str(MODEL)],
        ["gcc", "-w", "-O2" if without == "0" else "-O0", "-DNOREDUCE", "-o", "pan", "pan.c"],
        ["./pan", "-a", "-n", "-w22"],
    )
    with tempfile.TemporaryDirectory() as folder:
        for command in commands:
            done = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    error = re.search(r"^pan:1: (.*) \(at depth", done.stdout, re.M)
    stored = re.search(r"(\S+) states, stored", done.stdout)
    if not stored or (not error and re.search("not completed|too small", done.stdout)):
        sys.exit(f"The search did not end:\n{done.stdout}")
    return error and error[1], int(float(stored[1]))


def main() -> None:
    if not (shutil.which("spin") and shutil.which("gcc")):
        sys.exit("The model needs spin and gcc; Debian has both.")
    with ThreadPoolExecutor(2) as pool:
        (error, states), *removals = pool.map(search, ["0", *SAFEGUARDS])
    if error:
        sys.exit(f"The model fails: {error}")
    print(f"The model holds in all {states:,} states.")
    for safeguard, (error, _) in zip(SAFEGUARDS, removals, strict=True):
        if not error:
            sys.exit(f"The model holds without {safeguard}, so nothing shows that it is needed.")
        print(f"Without {safeguard}: {error[:70]}")


if __name__ == "__main__":
    main()
