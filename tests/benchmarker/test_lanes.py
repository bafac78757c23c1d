"""Rounds in forks of one worker, and in several lanes."""

import os
from dataclasses import asdict
from pathlib import Path

import pytest

from pqcinblock.benchmarker.harness import RoundPlan
from pqcinblock.benchmarker.lanes import Job, run_jobs
from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.plugin import Variant
from support import write_plugin

pytestmark = pytest.mark.toolchain
TELLS_WHERE = """
def sign(self, key, message):
    with open("processes", "a") as log:
        log.write(f"{os.getpid()} {os.getppid()} {max(os.sched_getaffinity(0))}\\n")
    return super().sign(key, message)
"""


def job(name, body, family):
    variant = asdict(Variant(name, "toy", 1))
    location = str(write_plugin(f"{name}.py", name, body).resolve())
    request = {"task": "benchmark", "variant": variant, "parts": [(location, variant)]}
    return Job(name, request | {"plan": asdict(RoundPlan(1, 1, 0, 0, 32))}, family)


def processes():
    return [tuple(map(int, line.split())) for line in Path("processes").read_text().splitlines()]


def test_a_fork_that_dies_costs_its_own_row_and_rounds_share_no_worker():
    jobs = [
        job("first", TELLS_WHERE, 0),
        job("second", TELLS_WHERE, 0),
        job("crashes", "def sign(self, key, message): ctypes.string_at(0)", 0),
        job("quits", "def sign(self, key, message): os._exit(0)", 0),
        job("third", TELLS_WHERE, 0),
        job("next_round", TELLS_WHERE, 1),
    ]
    errors = {each.key: each.error for each in run_jobs(iter(jobs), Supervisor(60)) if each.error}
    assert errors == {
        "crashes": "it crashed with SIGSEGV (Segmentation fault)",
        "quits": "it exited with status 0",
    }
    pids, parents, _ = zip(*processes(), strict=True)
    assert len(set(pids)) == 4
    assert parents[0] == parents[1] != parents[2] != parents[3]


def test_each_lane_is_pinned_to_its_core():
    cores = sorted(os.sched_getaffinity(0))[:2]
    jobs = [job(f"toy{core}", TELLS_WHERE, None) for core in cores]
    assert not any(each.error for each in run_jobs(iter(jobs), Supervisor(60), cores))
    assert sorted(core for _, _, core in processes()) == cores
