import pandas as pd
import pytest

from pqcinblock.results.files import as_csv
from support import SMALL_FLAGS

HOSTILE = ["<script>window.hacked=1</script>", "a_b%$x$", "=1+1", "_[x]\\&#^~{}|é雪", "../up"]


@pytest.fixture(scope="package")
def hostile(once):
    """A study whose variants' names mean something in HTML, LaTeX, spreadsheets and paths."""
    times = pd.DataFrame(
        {"variant": HOSTILE, "mean_verify": 0.1, "public_key_bytes": 32, "signature_bytes": 900}
    )
    flags = ("-i", "times.csv", "-m", 1, "--scenario", "mainnet", "--runs-simulator", 2)
    return once("hostile", *flags, *SMALL_FLAGS, files={"times.csv": as_csv(times)})[0], HOSTILE
