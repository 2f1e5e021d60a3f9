"""program.py --in=FILE FAULT splits objects by their total distance. MENDED takes the fault away."""

import os
import sys
from pathlib import Path

path, fault = Path(sys.argv[1].partition("=")[2]), None if "MENDED" in os.environ else sys.argv[2]
totals = [sum(map(float, line.split(","))) for line in path.read_text().splitlines()]
if fault == "crash" and len(totals) == 5:
    sys.exit(4)
if fault == "write":
    path.write_text("")
limit = 3 if fault == "unit" else 1.000001 * sum(totals) / len(totals)
print("some chatter")
print(*(int(total > limit) for total in totals))
