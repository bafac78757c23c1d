"""Signatures a second at each number of threads and batch size, for a native scheme."""

from pqcinblock.benchmarker.harness import Heartbeat
from pqcinblock.benchmarker.schemes import Request
from pqcinblock.benchmarker.tasks.scaling import Points, rates_of


def perform(request: Request, beat: Heartbeat) -> Points:
    return rates_of("sign", request, beat)
