"""The `paper` Bitcoin simulation beside the original's.

Usage: against_original.py ORIGINAL TIMES_CSV

ORIGINAL is a checkout of conseg/PQCinBlock; TIMES_CSV is a summary of 46 variants. The original
is run for 4 and for 24 replications, and the difference is scaled to 46 × 1,000.
"""

import runpy
import shutil
import sys
import tempfile
from pathlib import Path

from common import cost_of, ours

FEW, MORE = 4, 24


def original_s(checkout: Path, times: Path, replications: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        # It is configured by overwriting a source file, so it runs in a copy.
        copy = shutil.copytree(checkout / "BlockSim", Path(scratch, "BlockSim"))
        configure = runpy.run_path(str(checkout / "simulator_config.py"))["simulator_config"]
        (copy / "InputsConfig.py").write_text(configure(1, replications))
        Path(scratch, "in.csv").write_text("\n".join(times.read_text().splitlines()[:2]))
        command = (sys.executable, "-m", "BlockSim.Main", "in.csv", "out.csv")
        wall_s = cost_of(*command, cwd=Path(scratch)).wall_s
        assert len(Path(scratch, "out.csv").read_text().splitlines()) == 1 + replications
        return wall_s


if __name__ == "__main__":
    checkout, times = (Path(argument).resolve() for argument in sys.argv[1:])
    variants = len(times.read_text().splitlines()) - 1
    run_s = (original_s(checkout, times, MORE) - original_s(checkout, times, FEW)) / (MORE - FEW)
    whole_s = run_s * variants * 1000
    cost = ours("-i", times, "-m", 1, "--scenario", "paper", "--no-charts", repeats=3)
    print(f"original: {run_s:.2f} s a run, so {whole_s / 3600:.1f} h for {variants} variants")
    print(f"ours: {cost}; {whole_s / cost.wall_s:,.0f} × faster")
