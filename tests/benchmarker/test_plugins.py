import os
from pathlib import Path

import pandas as pd
import pytest

from support import QUICK_BENCHMARK, ROOT, SMALL_FLAGS, run, spawn, write_plugin

pytestmark = pytest.mark.toolchain
ORIGINAL_STYLE = """
import oqs, time
import pandas as pd

ALGORITHMS = {"old": {1: "Old-dicts", 3: "Old-frame"}}

def time_evaluation(variant, runs):
    assert oqs.oqs_version() == "0.13.0"
    if variant == "Old-frame":
        return pd.DataFrame({"variant": variant, "sign": 2.0, "verify": [0.25] * runs})
    return [{"variant": variant, "keypair": 1, "sign": 2, "verify": 0.5} for _ in range(runs)]
"""
MISBEHAVIOURS = {
    "raises": ("raise KeyError('oops')", "KeyError: 'oops' (raises.py, line"),
    "exits": ("sys.exit(0)", "called exit(0)"),
    "quits": ("os._exit(3)", "exited with status 3"),
    "hangs": ("time.sleep(600)", "hung"),
    "segfaults": ("ctypes.string_at(0)", "SIGSEGV"),
    "prints": ("print('hello'); return super().sign(key, message)", "printed 'hello'"),
    "returns_text": ("return 'signature'", "must return bytes"),
}


def test_a_dropped_plugin_reaches_every_table_and_other_scripts_are_not_run():
    write_plugin("algorithms/toy.py")
    Path("algorithms/script.py").write_text("open('ran', 'w')  # No VARIANTS here.")
    outcome = run(
        "--sign",
        "toy",
        "--runs",
        12,
        "--rounds",
        2,
        "--runs-simulator",
        2,
        *SMALL_FLAGS,
        "--no-charts",
        "-o",
        "out",
    )
    assert "algorithms/toy.py" in outcome.stderr
    assert not Path("ran").exists()
    for name in (
        "benchmark/summary.csv",
        "simulator/summary.csv",
        "simulator/blocksim-model-2-2x.csv",
        "report.html",
    ):
        assert "Toy-1" in Path("out", name).read_text()


def test_in_the_checkout_the_built_ins_are_not_taken_for_plugins():
    outcome = run("--list-sign", "--sign", "falcon", cwd=ROOT)
    assert "Loading the plugin" not in outcome.stderr
    assert outcome.stdout.count("Falcon-512") == 1


def test_the_originals_plugins_load_unchanged_even_under_a_librarys_name():
    Path("algorithms").mkdir()
    Path("algorithms/cryptography.py").write_text(ORIGINAL_STYLE)
    outcome = run(
        "--sign",
        "old",
        "P-256",
        *QUICK_BENCHMARK,
        "--runs-simulator",
        2,
        "-m",
        1,
        *SMALL_FLAGS,
        "-o",
        "out",
    )
    summary = pd.read_csv("out/benchmark/summary.csv").set_index(["variant", "operation"])
    assert summary.loc[("Old-frame", "verify"), ["n", "mean_ms"]].tolist() == [12, 0.25]
    assert ("Old-frame", "keypair") not in summary.index
    assert summary.loc[("Old-dicts", "keypair"), "mean_ms"] == 1
    assert "paper scenario only" in outcome.stderr


def test_each_misbehaving_plugin_costs_its_own_row():
    for name, (statement, _) in MISBEHAVIOURS.items():
        write_plugin(f"plugins/{name}.py", name, f"def sign(self, key, message): {statement}")
    write_plugin("plugins/good.py", "good")
    Path("plugins/broken.py").write_text("VARIANTS = [('Unborn'")
    run(
        "--plugin",
        "plugins",
        "--sign",
        "toy",
        "unborn",
        *QUICK_BENCHMARK,
        "--timeout",
        3,
        "-o",
        "out",
        status=1,
    )
    reasons = pd.read_csv("out/failures.csv").set_index("provider")["reason"]
    assert sorted(reasons.index) == sorted([*MISBEHAVIOURS, "broken"])
    assert "SyntaxError" in reasons["broken"]
    for name, (_, reason) in MISBEHAVIOURS.items():
        assert reason in reasons[name]
    assert set(pd.read_csv("out/benchmark/summary.csv")["variant"]) == {"good"}


def test_a_broken_plugin_breaks_neither_help_nor_the_list():
    write_plugin("algorithms/good.py")
    Path("algorithms/bad.py").write_text("import os; os._exit(9)\nVARIANTS = []")
    assert "--runs" in run("--help").stdout
    outcome = run("--list-sign")
    assert "Toy-1" in outcome.stdout
    assert "bad does not load" in outcome.stderr


def test_an_installed_plugin_is_found_by_its_entry_point(tmp_path):
    write_plugin("site/toy_package.py")
    info = tmp_path / "site" / "toy_package-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: toy-package\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[pqcinblock.plugins]\ntoys = toy_package\n")
    spawn(
        "--sign",
        "toy",
        *QUICK_BENCHMARK,
        "-o",
        "out",
        env=os.environ | {"PYTHONPATH": str(info.parent)},
    )
    assert set(pd.read_csv("out/benchmark/summary.csv")["provider"]) == {"toys"}


def test_a_new_plugin_passes_its_check_and_stays_in_its_folder():
    run("plugin", "new", '../It\'s "mine"')
    assert run("plugin", "check", "algorithms/it_s_mine.py").stdout == 'ok ../It\'s "mine"\n'
    run("plugin", "new", '../It\'s "mine"', status=2)


@pytest.mark.parametrize(
    ("body", "sizes", "problem"),
    [
        (
            "def verify(self, k, m, s): return self.sign(k, m)[:31] == s[:31]",
            "",
            "an altered signature",
        ),
        (
            "def verify(self, k, m, s): return self.sign(k, m).startswith(s)",
            "",
            "an empty signature",
        ),
        ("def keypair(self): return b'k', b'k'", "", "under another key"),
        ("", "signature_bytes=64", "declared as 64"),
        ("", "public_key_bytes=8", "declares 8"),
    ],
)
def test_the_check_finds_forgeries_and_misstated_sizes(body, sizes, problem):
    assert (
        problem
        in run("plugin", "check", write_plugin("toy.py", body=body, sizes=sizes), status=1).stdout
    )
