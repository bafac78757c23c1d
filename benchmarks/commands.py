"""How long the everyday commands take. With `--full`, also the study of 10,000 samples."""

import sys

from common import COMMAND, cost_of, median_cost, ours

if __name__ == "__main__":
    print(f"--help: {median_cost([cost_of(COMMAND, '--help') for _ in range(9)]).wall_s:.2f} s")
    print(f"--quick: {ours('--quick')}")
    print(f"paper: {ours('paper')}")
    if "--full" in sys.argv:
        print(f"the full study: {ours('--runs', 10000, '--levels', 1, 3, 5, '--model', 1)}")
