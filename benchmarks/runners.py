"""Each runner's means for ML-DSA-44 over those of JMH and `go test -bench`, taking turns.

Usage: runners.py JDK (version 24 or later). Build both runners first.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean

import pqcinblock
from pqcinblock.algorithms.runner_build import SOURCES, built_folder

TURNS = 3


def output_of(*command: object, cwd: Path | None = None) -> str:
    return subprocess.run(
        [*map(str, command)], cwd=cwd, check=True, capture_output=True, text=True
    ).stdout


def build_jmh(jdk: Path, scratch: Path) -> str:
    """Returns the class path."""
    work, runner = (
        shutil.copytree(Path(__file__).with_name("jmh"), scratch / "jmh"),
        built_folder("java") / "target",
    )
    output_of(
        "mvn",
        "-B",
        "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies",
        cwd=work,
    )
    parts = (
        work / "classes",
        work / "target/dependency/*",
        runner / "classes",
        runner / "dependency/*",
    )
    class_path = os.pathsep.join(map(str, parts))
    output_of(
        jdk / "bin/javac", "-proc:full", "-cp", class_path, "-d", parts[0], work / "Operations.java"
    )
    return class_path


def jmh_ms(jdk: Path, class_path: str, scratch: Path, provider: str) -> dict[str, float]:
    result = scratch / "result.json"
    flags = f"-f 1 -wi 3 -w 1s -i 2 -r 1s -p provider={provider} -rf json".split()
    output_of(
        jdk / "bin/java",
        "-XX:+UseSerialGC",
        "-cp",
        class_path,
        "org.openjdk.jmh.Main",
        *flags,
        "-rff",
        result,
    )
    return {
        row["params"]["operation"]: row["primaryMetric"]["score"]
        for row in json.loads(result.read_text())
    }


def go_ms(_: str) -> dict[str, float]:
    output = output_of("go", "test", "-bench", ".", cwd=SOURCES / "go")
    return {
        name: float(ns) / 1e6
        for name, ns in re.findall(r"/([a-z]+)\S*\s+\d+\s+([\d.]+) ns/op", output)
    }


if __name__ == "__main__":
    jdk = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        in_jmh = partial(jmh_ms, jdk, build_jmh(jdk, Path(folder)), Path(folder))
        for provider, reference in (("circl", go_ms), ("bouncycastle", in_jmh), ("jdk", in_jmh)):
            ours, theirs = defaultdict(list), defaultdict(list)
            for _ in range(TURNS):
                table = pqcinblock.measure(
                    "ML-DSA-44", provider=provider, jdk=jdk, runs=10_000, rounds=1
                )
                ours_ms = dict(zip(table["operation"], table["mean_ms"], strict=True))
                for operation, reference_ms in reference(provider).items():
                    ours[operation].append(ours_ms[operation])
                    theirs[operation].append(reference_ms)
            ratios = (
                f"{name} {mean(ours[name]) / mean(theirs[name]) - 1:+.1%}" for name in sorted(ours)
            )
            print(f"{provider}: {', '.join(ratios)}", flush=True)
