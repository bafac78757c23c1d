"""What a provider says of itself: its variants and its versions."""

from dataclasses import asdict
from typing import Any

from pqcinblock.benchmarker import original_plugins
from pqcinblock.benchmarker.harness import Heartbeat
from pqcinblock.benchmarker.schemes import Request, import_provider
from pqcinblock.plugin import SchemeError, Variant


def perform(request: Request, beat: Heartbeat) -> dict[str, Any]:
    module = import_provider(request["location"])
    if original_plugins.is_original(module):
        variants = original_plugins.variants(module)
    elif not hasattr(module, "VARIANTS") or not callable(getattr(module, "load", None)):
        raise SchemeError("a plugin needs VARIANTS and load(name); see `pqcinblock plugin new`")
    else:
        variants = list(module.available() if hasattr(module, "available") else module.VARIANTS)
    if not all(isinstance(variant, Variant) for variant in variants):
        raise SchemeError("VARIANTS must be a list of pqcinblock.plugin.Variant")
    environment = module.environment() if hasattr(module, "environment") else {}
    return {
        "variants": [asdict(variant) for variant in variants],
        "environment": {str(key): str(value) for key, value in environment.items()},
        "is_original": original_plugins.is_original(module),
    }
