"""One round of one variant's times."""

from typing import Any

from pqcinblock.benchmarker import original_plugins
from pqcinblock.benchmarker.gauge import baseline_gauge
from pqcinblock.benchmarker.harness import Heartbeat, Round, RoundPlan
from pqcinblock.benchmarker.schemes import (
    Request,
    import_provider,
    open_scheme,
    quiet_heartbeat,
    variant_of,
)


def perform(request: Request, beat: Heartbeat) -> dict[str, Any]:
    plan, watch = RoundPlan(**request["plan"]), open_scheme(request)
    beat = quiet_heartbeat(beat)
    if watch is None:
        ((location, part),) = request["parts"]
        return vars(original_plugins.run_round(import_provider(location), part["name"], plan, beat))
    return vars(Round(watch, variant_of(request), plan, beat, baseline_gauge()).run())
