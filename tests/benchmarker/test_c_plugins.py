import subprocess

import pandas as pd
import pytest

from support import QUICK_BENCHMARK, ROOT, refusal, run

pytestmark = pytest.mark.toolchain


@pytest.fixture(autouse=True)
def _library(_work_in_a_scratch_folder):
    source = ROOT / "tests" / "fixtures" / "toy.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", "libtoy.so", source], check=True)


@pytest.mark.parametrize("prefix", ["crypto_sign_", "TOY", "OQS_SIG_toy", "toy_ref_"])
def test_each_form_of_the_api(prefix):
    run("plugin", "new", "Toy", "--library", "libtoy.so", "--prefix", prefix)
    assert "ok Toy" in run("plugin", "check", "algorithms/toy.py").stdout
    if prefix == "crypto_sign_":
        run(
            "--sign",
            "Toy",
            *QUICK_BENCHMARK,
            "--rounds",
            1,
            "--memory",
            "--threads",
            2,
            "-o",
            "out",
        )
        row = pd.read_csv("out/benchmark/summary.csv").iloc[0]
        assert (row["public_key_bytes"], row["signature_bytes"]) == (24, 40)
        assert "Toy" in set(pd.read_csv("out/benchmark/scaling.csv")["variant"])
        assert pd.read_csv("out/benchmark/memory.csv")["stack_verify_bytes"].min() > 0


def test_what_to_do_with_a_library():
    assert "plugin new NAME --library libtoy.so" in refusal("plugin", "check", "libtoy.so")
    assert "give --prefix OQS_SIG_toy_" in refusal("plugin", "new", "Toy", "--library", "libtoy.so")
