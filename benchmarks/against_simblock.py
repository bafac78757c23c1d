"""Bitcoin's network simulation beside SimBlock's, and at ten times the nodes.

Usage: against_simblock.py COMMAND...

COMMAND runs a SimBlock that is already built, for 6,000 nodes and 100 blocks.
"""

import sys

from common import cost_of, mainnet, median_cost

TURNS = 5
"""The two take turns, since the machine's speed drifts."""

if __name__ == "__main__":
    turns = [
        (cost_of(*sys.argv[1:]), mainnet("bitcoin", "network.nodes=6000", "blocks=100", repeats=3))
        for _ in range(TURNS)
    ]
    theirs, usual = (median_cost(list(side)) for side in zip(*turns, strict=True))
    ratios = ", ".join(f"{other.wall_s / own.wall_s:.1f}" for other, own in turns)
    large = mainnet("bitcoin", "network.nodes=60000", "blocks=100")
    print(f"SimBlock, 6,000 nodes: {theirs}")
    print(f"ours, 6,000 nodes: {usual}; {theirs.wall_s / usual.wall_s:.1f} × faster ({ratios})")
    print(f"ours, 60,000 nodes: {large}; {large.wall_s / usual.wall_s:.1f} × the time")
