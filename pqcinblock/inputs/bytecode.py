"""A compiled contract: hex as `solc --bin` writes it, or an artifact of Foundry or Hardhat."""

import json
import re
from pathlib import Path

from pqcinblock.core.errors import InputError
from pqcinblock.inputs.text import as_text, read_bytes


def read_bytecode(path: Path) -> bytes:
    """The code that creates the contract."""
    text = as_text(read_bytes(path)).strip()
    try:
        if text.startswith("{"):
            artifact = json.loads(text)
            found = artifact.get("evm", artifact)["bytecode"]
            text = found["object"] if isinstance(found, dict) else found
        text = re.sub(r"\A=+ .* =+\nBinary:\s*", "", text)
        if code := bytes.fromhex(re.sub(r"\A0[xX]|\s", "", text)):
            return code
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise InputError(
        f"{path}: not one contract's bytecode, as hex or as an artifact with its libraries linked"
    )
