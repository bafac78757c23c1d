"""The profiles that --input-file and --scheme bring."""

from pathlib import Path
from typing import Any

from pqcinblock.config.settings import Settings
from pqcinblock.datasets.naming import at_levels, matching
from pqcinblock.datasets.profiles import canonical_name
from pqcinblock.errors import InputError, did_you_mean
from pqcinblock.inputs import schemes
from pqcinblock.inputs.durations import Notice, Reading
from pqcinblock.inputs.text import read_bytes
from pqcinblock.inputs.timings import parse_timings
from pqcinblock.pipeline.opening import open_folder
from pqcinblock.records import SignatureProfile
from pqcinblock.results import missing
from pqcinblock.results.folder import MANIFEST
from pqcinblock.results.measurements import read_benchmark
from pqcinblock.results.profiles import Profiles, read_profiles, with_baselines
from pqcinblock.text import listed

ORIGINAL_SUMMARY = "time-evaluation-mean-std.csv"


def read_input(path: Path, reading: Reading) -> Profiles:
    notice = reading.notice
    if schemes.is_toml(path):
        return Profiles(schemes.read_schemes(path, reading))
    if not path.is_dir():
        return with_baselines(parse_timings(read_bytes(path), path, reading))
    if (path / MANIFEST).is_file():
        folder = open_folder(path)
        benchmark = read_benchmark(folder)
        if gaps := missing.benchmark_gaps(folder, benchmark):
            notice(f"{path} is unfinished. {missing.summary(gaps)}")
        if failed := [f.variant for f in benchmark.failures if f.stage == "benchmark"]:
            notice(f"{path} has no times for {listed(failed)}: see its failures.csv.")
        if (profiles := read_profiles(folder, benchmark)).schemes:
            return profiles
    for summary in (path / "benchmark" / ORIGINAL_SUMMARY, path / ORIGINAL_SUMMARY):
        if summary.is_file():
            return read_input(summary, reading)
    raise InputError(f"{path} holds no measurements; give a results folder or a CSV of times")


def _choose(profiles: list[SignatureProfile], settings: Settings) -> list[SignatureProfile]:
    chosen = [] if settings.sign else at_levels(profiles, settings.levels)
    for name in settings.sign:
        wanted = canonical_name(name.strip()).casefold()
        named = [p for p in profiles if wanted in (p.name.casefold(), p.variant.casefold())]
        if not (members := named or matching(name, profiles)):
            hint = did_you_mean(name, [n for p in profiles for n in (p.name, p.family)])
            raise InputError(f"--sign {name}: the input has no such variant or family{hint}")
        chosen += members if named else at_levels(members, settings.levels)
    if profiles and not chosen:
        raise InputError(
            f"the input has no variant at level {' or '.join(map(str, settings.levels))}"
        )
    return list(dict.fromkeys(chosen))


def timing_machines(settings: Settings) -> dict[str, dict[str, Any]]:
    """For each input, the machine that took its times; empty if it does not say."""
    machines: dict[str, dict[str, Any]] = {}
    for path in settings.input_file:
        if not (path / MANIFEST).is_file():
            machines[path.name] = {}
            continue
        source = open_folder(path).manifest
        own = {path.name: source.machine} if source.targets else {}
        machines |= own or source.imported_machines or {path.name: {}}
    return machines


def import_profiles(settings: Settings, notice: Notice) -> Profiles:
    reading = Reading(notice, settings.clock_ghz)
    inputs = [read_input(path, reading) for path in settings.input_file]
    profiles = [profile for each in inputs for profile in each.schemes]
    profiles = _choose(profiles, settings) if inputs else []
    for name in settings.scheme:
        profiles += schemes.read_schemes(schemes.locate(name), reading)
    return Profiles(profiles, [baseline for each in inputs for baseline in each.known_baselines])
