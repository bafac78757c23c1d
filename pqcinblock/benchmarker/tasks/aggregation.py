"""The time to aggregate signatures, and the aggregate's size and verification, at each count."""

from pqcinblock.benchmarker.harness import Heartbeat
from pqcinblock.benchmarker.schemes import Request, open_scheme
from pqcinblock.plugin import Aggregate, Aggregating


def perform(request: Request, beat: Heartbeat) -> list[Aggregate]:
    watch, aggregates = open_scheme(request), []
    if watch and isinstance(watch.scheme, Aggregating):
        for aggregate in watch.scheme.time_aggregates(request["counts"]):
            aggregates += [aggregate] if aggregate else []
            beat()
    return aggregates
