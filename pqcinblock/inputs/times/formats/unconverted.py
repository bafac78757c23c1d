"""Output that is known only to say what to give in its place."""

from pqcinblock.inputs.discovery import Evidence
from pqcinblock.inputs.input_file import InputFile

EVIDENCE = Evidence.LAYOUT
REMEDIES = {
    r"^Benchmark +(\(\w+\) +)*Mode ": "JMH's console output; run it with -rf json",
    r"^-+ benchmark.*\d+ tests": "pytest-benchmark's console output; run it with --benchmark-json",
    r'"point_estimate"': "one of Criterion's estimates, which has no name; save what it prints",
    r"^ +parametersets:": "the signature zoo's YAML; give a file of its bench/results folder",
}


def recognises(file: InputFile) -> bool:
    return any(map(file.holds, REMEDIES))


def read(file: InputFile) -> None:
    raise file.error(f"this is {REMEDIES[next(filter(file.holds, REMEDIES))]}")
