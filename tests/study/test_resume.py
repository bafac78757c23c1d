"""Real kills, a full disk, and folders from other releases."""

import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest

import pqcinblock
from pqcinblock.core.manifest import Manifest
from pqcinblock.results.folder import ResultsFolder
from support import (
    COMMAND,
    QUICK_BENCHMARK,
    SMALL_FLAGS,
    TIMES,
    refusal,
    run,
    spawn,
    tables_of,
    write_plugin,
)

SIMULATION = (
    *SMALL_FLAGS,
    "--set",
    "bitcoin.replications=1",
    "--set",
    "ethereum.replications=31",
    "--no-charts",
    "--jobs",
    2,
)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def interrupt(arguments, when, how=signal.SIGKILL):
    """Signals the parent alone once `when` holds, and waits for its workers to go too."""
    with subprocess.Popen(
        [COMMAND, *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        wait_for(when)
        workers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(how)
        said = process.communicate()[1]
    wait_for(lambda: all(map(is_gone, workers)))
    return process.returncode, said, workers


def units(stage):
    return {path: path.stat().st_mtime_ns for path in Path("out/units", stage).glob("*.json")}


@pytest.fixture(scope="module")
def unbroken(once):
    return once("unbroken", "-i", "times.csv", *SIMULATION, files={"times.csv": TIMES})[0]


@pytest.mark.parametrize(
    ("seed", "how"), [(1, signal.SIGKILL), (2, signal.SIGKILL), (3, signal.SIGINT)]
)
def test_a_resumed_simulation_does_what_is_left_and_gives_the_same_bytes(
    times, unbroken, seed, how
):
    point = random.Random(seed).randint(1, 8)
    status, said, _ = interrupt(
        ["-i", times, *SIMULATION, "-o", "out"], lambda: len(units("simulator")) >= point, how
    )
    assert status == (130 if how == signal.SIGINT else -9)
    assert ("--resume out" in said) == (how == signal.SIGINT)
    finished = units("simulator")
    assert "did not finish" in pqcinblock.load("out").table("notes").to_csv()
    times.unlink()
    run("--resume", "out", "--no-charts")
    assert tables_of("out") == tables_of(unbroken)
    assert finished.items() <= units("simulator").items()


@pytest.mark.toolchain
def test_a_killed_benchmark_resumes_only_as_it_began():
    plugin = write_plugin(
        "toy.py", body="def keypair(self): time.sleep(0.01); return super().keypair()"
    )
    flags = ("--plugin", plugin, "--sign", "toy", *QUICK_BENCHMARK, "--rounds", 6, "-o", "out")
    interrupt(flags, lambda: len(units("benchmark")) >= 3)
    finished, manifest, source = units("benchmark"), Path("out/manifest.json"), plugin.read_text()
    assert "--runs was 12, now 13" in refusal("--resume", "out", "--runs", 13)
    plugin.write_text(source + "# Edited.")
    assert "toy's sha256 was" in refusal("--resume", "out")
    plugin.write_text(source)
    original = manifest.read_text()
    manifest.write_text(original.replace('"cpu": "', '"cpu": "Other '))
    assert "the machine's cpu was Other" in refusal("--resume", "out")
    manifest.write_text(original)
    run(*flags, "--resume", "out")
    assert set(pd.read_csv("out/benchmark/summary.csv")["n"]) == {12}
    assert finished.items() <= units("benchmark").items()


@pytest.mark.toolchain
def test_a_worker_stuck_in_c_does_not_outlive_its_parent_nor_share_its_folder():
    body = "def keypair(self): open('stuck', 'w'); ctypes.PyDLL(None).sleep(600)"
    flags = (
        "--plugin",
        write_plugin("toy.py", body=body),
        "--sign",
        "toy",
        *QUICK_BENCHMARK,
        "-o",
        "out",
    )

    def is_stuck_and_locked():
        return Path("stuck").exists() and "another run is using" in refusal("--resume", "out")

    assert len(interrupt(flags, is_stuck_and_locked)[2]) == 1


def test_a_full_disk_loses_nothing(times, unbroken):
    largest = (unbroken / "manifest.json").stat().st_size  # It grows when the units are planned.

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest - 1000, largest - 1000))

    said = spawn("-i", times, *SIMULATION, "-o", "out", status=1, preexec_fn=limit_file_size).stderr
    assert "File too large" in said
    assert "--resume out" in said
    assert not list(Path("out").rglob("*.partial"))
    run("--resume", "out", "--no-charts")
    assert tables_of("out") == tables_of(unbroken)


def test_runs_in_the_same_second_get_their_own_folders():
    assert (
        len(
            {
                ResultsFolder(None, Manifest(kind="study", pqcinblock="")).create().path
                for _ in range(3)
            }
        )
        == 3
    )
