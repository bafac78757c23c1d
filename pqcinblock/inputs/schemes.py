"""Schemes that have no implementation yet, given by their sizes and times alone."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from pqcinblock.datasets import FOLDER
from pqcinblock.datasets.profiles import canonical_name, complete
from pqcinblock.errors import InputError, did_you_mean, first_problem
from pqcinblock.inputs.durations import NEEDS_CLOCK, Reading, question_times
from pqcinblock.inputs.headings import meaning
from pqcinblock.inputs.table import column_key
from pqcinblock.inputs.text import TomlFile, read_bytes
from pqcinblock.inputs.timings import parse_timings
from pqcinblock.limits import MAX_SIZE_BYTES, MAX_TIME_MS
from pqcinblock.plugin import check_name
from pqcinblock.records import SignatureProfile, Timing

EXAMPLES = FOLDER / "schemes"
Milliseconds = Annotated[float, Field(ge=0, le=MAX_TIME_MS)]
Bytes = Annotated[float, Field(ge=0, le=MAX_SIZE_BYTES)]


class SchemeEntry(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: str
    public_key_bytes: Bytes
    signature_bytes: Bytes
    verify_ms: Milliseconds
    verify_std_ms: Milliseconds = 0
    sign_ms: Milliseconds | None = None
    family: str = ""
    level: Literal[1, 2, 3, 4, 5] | None = None
    note: str = ""

    @field_validator("name")
    @classmethod
    def _printable(cls, name: str) -> str:
        check_name(name)
        return name


def is_toml(path: Path) -> bool:
    return path.name.casefold().removesuffix(".gz").endswith(".toml")


def locate(name: str) -> Path:
    """A scheme file, or the shipped example of that name."""
    examples = {path.stem: path for path in sorted(EXAMPLES.glob("*.toml"))}
    if Path(name).exists() and not Path(name).is_dir():
        return Path(name).resolve()
    if name.casefold() in examples:
        return examples[name.casefold()]
    hint = did_you_mean(name, examples)
    raise InputError(f"--scheme {name}: no such file{hint}; the examples are {', '.join(examples)}")


def read_schemes(path: Path, reading: Reading) -> list[SignatureProfile]:
    if not is_toml(path):
        return parse_timings(read_bytes(path), path, reading, origin="unmeasured")
    file = TomlFile(path)
    entries = file.values["scheme"] if set(file.values) == {"scheme"} else file.values
    profiles, line = [], 0
    for entry in entries if isinstance(entries, list) else [entries]:
        line = file.line_of(r"^\s*\[+\s*scheme\s*\]", line)
        profiles.append(_profile(_validated(file, entry, line, reading)))
    question_times(profiles, path, reading.notice)
    return profiles


def _validated(file: TomlFile, entry: Any, line: int, reading: Reading) -> SchemeEntry:
    if not isinstance(entry, dict):
        raise InputError(f"{file.place_of('scheme')}: each scheme is a [[scheme]] table")
    values = {}
    for key, value in entry.items():
        name = "name" if key == "variant" else key
        timed = meaning(column_key(key))
        if (
            timed
            and timed.subject in ("sign", "verify")
            and timed.unit
            and type(value) in (int, float)
        ):
            if not reading.can_convert(timed.unit):
                raise InputError(f"{file.place_of(key, line)}: {key} {NEEDS_CLOCK}")
            name = f"{timed.subject}_std_ms" if timed.moment == "std" else f"{timed.subject}_ms"
            value = float(reading.as_ms(value, timed.unit))
        if name not in SchemeEntry.model_fields or name in values:
            hint = did_you_mean(key, SchemeEntry.model_fields)
            raise InputError(f"{file.place_of(key, line)}: unknown or repeated key {key!r}{hint}")
        values[name] = value
    try:
        return SchemeEntry(**values)
    except ValidationError as error:
        key, cause = first_problem(error)
        raise InputError(f"{file.place_of(key, line)}: {key} {cause}") from error


def _profile(entry: SchemeEntry) -> SignatureProfile:
    profile = SignatureProfile(
        name=canonical_name(entry.name),
        verify=Timing(entry.verify_ms, entry.verify_std_ms),
        sign=None if entry.sign_ms is None else Timing(entry.sign_ms),
        public_key_bytes=entry.public_key_bytes,
        signature_bytes=entry.signature_bytes,
        family=entry.family,
        level=entry.level,
        origin="unmeasured",
        note=entry.note,
    )
    return complete(profile)
