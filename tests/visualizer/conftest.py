import pandas as pd
import pytest

import pqcinblock
from support import SMALL

HOSTILE = ["<script>window.hacked=1</script>", "a_b%$x$", "=1+1", "_[x]\\&#^~{}|é雪", "../up"]


@pytest.fixture(scope="package")
def hostile(tmp_path_factory):
    """A study whose variants' names mean something in HTML, LaTeX, spreadsheets and paths."""
    folder = tmp_path_factory.mktemp("hostile") / "out"
    times = pd.DataFrame(
        {"variant": HOSTILE, "mean_verify": 0.1, "public_key_bytes": 32, "signature_bytes": 900}
    )
    pqcinblock.simulate(
        times, model=1, scenario="mainnet", runs_simulator=2, set=SMALL, output_dir=folder
    )
    return folder, HOSTILE
