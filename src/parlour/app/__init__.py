"""A joiner's node in a browser's worker, under Pyodide. Only `seat_file` runs anywhere else."""
