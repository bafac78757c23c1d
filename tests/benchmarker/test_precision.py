"""--precision and --measure-jobs."""

import json
import os
from pathlib import Path

import pytest

import pqcinblock
from pqcinblock.benchmarker.machine import measuring_cores
from pqcinblock.commands.study import Study
from pqcinblock.pipeline.stages.crowding import sharing_warning
from support import refusal, run, write_plugin

TAKES = """
def time_calls(self, operation, inputs):
    with open("{name}", "a") as log:
        log.write("." * (operation == "keypair"))
        ns = {times}[log.tell() - 1]
    return [(ns, getattr(self, operation)(*arguments)) for arguments in inputs]
"""


@pytest.mark.toolchain
def test_each_variant_stops_when_it_is_sure_and_the_others_are_named():
    plans = {"Even": [100] * 7, "Late": [96, 104, 96, 104, 100, 100, 100], "Wild": [50, 150] * 4}
    for name, times in plans.items():
        write_plugin(f"algorithms/{name}.py", name, TAKES.format(name=name, times=times))
    flags = ("--runs", 7, "--rounds", 7, "--warm-up", 0, "--runs-simulator", 0, "--no-charts")
    outcome = run("--sign", "toy", "--precision", "4.5%", *flags, "-o", "out")
    results = pqcinblock.load("out")
    rounds = results.benchmark.query("operation == 'verify'").set_index("variant")["rounds"]
    assert rounds.to_dict() == {"Even": 5, "Late": 6, "Wild": 7}
    assert "never reached ±4.5%: Wild (±" in outcome.stderr
    assert results.table("missing").empty
    assert "Timing the schemes" not in run("--resume", "out", "--no-charts").stderr


def test_precision_allows_more_rounds_unless_they_are_given():
    study = Study.parse({"precision": "5%", "runs": 500})
    assert (study.precision, study.rounds) == (0.05, 32)
    assert study.command_line() == "pqcinblock --precision 0.05 --runs 500 --seed 1"


@pytest.mark.parametrize("text", ["5", "0", "abc", "nan%", "100%"])
def test_a_precision_that_is_no_share_is_refused(text):
    assert "such as 5%" in refusal("--precision", text)


def test_jobs_take_every_physical_core_before_any_sibling(tmp_path, monkeypatch):
    for cpu, siblings in enumerate(["0-1", "0-1", "2-3", "2-3", "4-5", "4-5"]):
        (folder := tmp_path / f"cpu{cpu}" / "topology").mkdir(parents=True)
        (folder / "thread_siblings_list").write_text(siblings)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2, 3, 5})
    assert measuring_cores(3, tmp_path) == ([0, 2, 5], 3)
    assert measuring_cores(6, tmp_path)[0] == [0, 2, 5, 1, 3, 0]


def test_more_jobs_than_cores_are_warned_of():
    assert "share cores" in sharing_warning(os.cpu_count() + 1)
    assert sharing_warning(1) == ""


@pytest.mark.toolchain
def test_a_slow_first_call_is_no_sample_in_any_round():
    body = """
    def time_calls(self, operation, inputs):
        times_ns = [1000] * len(inputs)
        if operation == "sign" and not vars(self).get("has_signed"):
            times_ns[0], self.has_signed = 10**9, True
        return [(ns, getattr(self, operation)(*each)) for ns, each in zip(times_ns, inputs)]
    """
    write_plugin("algorithms/toy.py", body=body)
    table = pqcinblock.measure("toy", runs=30, rounds=3, warm_up=3).set_index("operation")
    assert table.loc["sign", "mean_ms"] == pytest.approx(0.001)


@pytest.mark.toolchain
@pytest.mark.parametrize(("max_time", "warms_signing"), [(1, False), (0, True)])
def test_hash_based_signing_is_warmed_by_its_keys_unless_there_is_no_cap(max_time, warms_signing):
    options = {"runs": 2, "rounds": 1, "warm_up": 1, "runs_simulator": 0, "charts": False}
    pqcinblock.run(sign="SLH-DSA-SHA2-128f", max_time=max_time, output_dir="out", **options)
    (unit,) = Path("out/units/benchmark").glob("slh-dsa*")
    warm_up_s = json.loads(unit.read_text())["result"]["warm_up_s"]
    assert warm_up_s["keypair"] > 0 < warm_up_s["verify"]
    assert (warm_up_s["sign"] > 0) == warms_signing
