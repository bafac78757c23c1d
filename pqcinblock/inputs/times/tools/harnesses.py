"""The benchmark harnesses of Go, Java, C++, Rust and Python.

Most give the deviation of averages over many calls. That is not one call's, so it is not kept.
"""

import csv
import io
import json
import math
import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pqcinblock.datasets import catalogue
from pqcinblock.inputs.table import Table
from pqcinblock.inputs.times.headings import MS_PER_UNIT
from pqcinblock.inputs.times.tools.found import Found

UNITS = "ps|ns|[uµμ]s|ms|s"
GO_LINE = re.compile(r"^(Benchmark\S*)\s+\d+\s+([\d.]+) ns/op", re.M)
CRITERION_LINE = re.compile(rf"^(\S.*?)\s+time:\s+\[\S+ \S+ ([\d.]+) ({UNITS}) ", re.M)
BENCHER_LINE = re.compile(r"^test (.+?) +\.\.\. bench: +([\d,.]+) ns/iter", re.M)
GOOGLE_LINE = re.compile(rf"^(\S+) +([\d.e+]+) ({UNITS}) +[\d.e+]+ (?:{UNITS}) +\d+", re.M)
GOOGLE_AGGREGATE = re.compile(r"(.+)_(mean|median|stddev|cv)")
JMH_MEANS = ("avgt", "thrpt", "sample")


def _ms(value: Any, unit: str) -> float:
    unit = re.sub("[µμ]", "u", unit)
    return float(value) * (MS_PER_UNIT | {"ps": 1e-9, "min": 6e4})[unit]


def _pooled(times_ms: Iterable[tuple[str, float]]) -> Iterator[Found]:
    """Repetitions of one benchmark give their mean."""
    by_name = defaultdict(list)
    for name, time_ms in times_ms:
        by_name[name].append(time_ms)
    return (Found(name, statistics.fmean(each)) for name, each in by_name.items())


def go(text: str) -> Iterator[Found]:
    """Go appends -GOMAXPROCS to every name, unless that is 1; a scheme's name can end alike."""
    lines = GO_LINE.findall(text)
    suffixes = {name.rpartition("-")[2] for name, _ in lines}
    is_suffixed = len(suffixes) == 1 and suffixes != {"1"} and suffixes.pop().isdigit()
    is_suffixed = is_suffixed and not any(_ends_in_scheme(name) for name, _ in lines)
    return _pooled(
        (name.rpartition("-")[0] if is_suffixed else name, _ms(ns, "ns")) for name, ns in lines
    )


def _ends_in_scheme(name: str) -> bool:
    return catalogue.find(name.rpartition("/")[2]) is not None


def criterion(text: str) -> Iterator[Found]:
    """Its report, or that of `cargo bench`. The middle figure is the estimate."""
    reported = ((name, _ms(value, unit)) for name, value, unit in CRITERION_LINE.findall(text))
    plain = ((name, _ms(ns.replace(",", ""), "ns")) for name, ns in BENCHER_LINE.findall(text))
    return _pooled([*reported, *plain])


def criterion_json(text: str) -> Iterator[Found]:
    messages = (json.loads(line) for line in text.splitlines() if line.strip())
    done = (message for message in messages if message["reason"] == "benchmark-complete")
    return _pooled((m["id"], _ms(m["typical"]["estimate"], m["typical"]["unit"])) for m in done)


def _google(runs: Iterable[tuple[str, Any, str]]) -> Iterator[Found]:
    """A repeated benchmark's `_mean` stands for its repetitions, which may be left out."""
    runs = list(runs)
    means = {name.removesuffix("_mean"): run for name, *run in runs if name.endswith("_mean")}
    single = ((n, run) for n, *run in runs if n not in means and not GOOGLE_AGGREGATE.fullmatch(n))
    return _pooled((name, _ms(*run)) for name, run in [*means.items(), *single])


def google_console(text: str) -> Iterator[Found]:
    return _google(GOOGLE_LINE.findall(text))


def _google_records(records: Iterable[Mapping[str, Any]]) -> Iterator[Found]:
    timed = (
        r for r in records if r.get("time_unit") and r.get("error_occurred") in (None, "", False)
    )
    return _google((r["name"], r["real_time"], r["time_unit"]) for r in timed if "real_time" in r)


def google_json(text: str) -> Iterator[Found]:
    return _google_records(json.loads(text)["benchmarks"])


def google_csv(text: str) -> Iterator[Found]:
    return _google_records(csv.DictReader(io.StringIO(text[text.index("name,iterations") :])))


def pytest_benchmark(text: str) -> Iterator[Found]:
    for each in json.loads(text)["benchmarks"]:
        stats = each["stats"]
        std_s = stats["stddev"] if stats.get("iterations", 1) == 1 else 0
        yield Found(each["name"], _ms(stats["mean"], "s"), _ms(std_s, "s"))


def _jmh(rows: Iterable[tuple[str, str, int, Iterable[str], float, str]]) -> Iterator[Found]:
    """Of several modes, the first counts. A name with a colon is a profiler's or a percentile."""
    found: dict[str, Found] = {}
    for benchmark, mode, threads, parameters, score, unit in rows:
        if mode.casefold() not in (*JMH_MEANS, "ss"):
            raise ValueError(f"{mode!r} is no mode")
        if mode.casefold() in JMH_MEANS and ":" not in benchmark:
            method = ".".join(benchmark.split(".")[-2:])
            name = "/".join(
                filter(None, [method, *parameters, f"{threads} threads" * (threads > 1)])
            )
            over, _, under = unit.partition("/")
            time_ms = _ms(1 / score, under) if over == "ops" else _ms(score, over)
            found.setdefault(name, Found(name, time_ms))
    return iter(found.values())


def jmh_json(text: str) -> Iterator[Found]:
    return _jmh(
        (
            each["benchmark"],
            each["mode"],
            each["threads"],
            each.get("params", {}).values(),
            float(each["primaryMetric"]["score"]),
            each["primaryMetric"]["scoreUnit"],
        )
        for each in json.loads(text)
    )


def jmh_csv(table: Table) -> Iterator[Found]:
    parameters = [table.texts(name) for name in table.columns if name.startswith("param_")]
    modes, units = table.texts("mode"), table.texts("unit")
    threads, scores = (table.numbers(name, math.inf).tolist() for name in ("threads", "score"))
    return _jmh(
        (
            name,
            modes[row],
            int(threads[row]),
            [each[row] for each in parameters],
            scores[row],
            units[row],
        )
        for row, name in enumerate(table.texts("benchmark"))
    )
