"""Writes metrics.md from the chains' declarations: python docs/build_metrics.py"""

from collections.abc import Iterator
from pathlib import Path

from pqcinblock.config import scenarios
from pqcinblock.core.declarations import Metric
from pqcinblock.simulator import registry

SECTIONS = {
    "Bitcoin": ("mainnet", "bitcoin"),
    "Ethereum": ("mainnet", "ethereum"),
    "Chains of limits": ("mainnet", "tron"),
    "The paper's Bitcoin": ("paper", "bitcoin"),
    "The paper's Ethereum": ("paper", "ethereum"),
}
INTRODUCTION = """\
# Metrics

`docs/build_metrics.py` writes this page from the chains' declarations. In a CSV, a metric has the
unit that ends its name, and a rate is a fraction. An *arithmetic* metric follows from the rules and
the workload, with no simulation. `verify_ms` here is a whole block's; in `schemes.csv` it is one
signature's."""


def _row(metric: Metric) -> str:
    remarks = [metric.definition, *["Arithmetic."] * metric.is_arithmetic]
    if metric.fails_above is not None:
        threshold = f"{metric.fails_above * metric.scale:.3g} {metric.unit}"
        remarks.append(f"Above {threshold}, the chain counts as not working (an assumption).")
    if metric.missed_check:
        remarks.append(f"It [misses a check](validation.md). {metric.missed_check.text}")
    return f"| `{metric.name}` | {metric.heading} | {' '.join(remarks)} |"


def _lines() -> Iterator[str]:
    yield INTRODUCTION
    for title, (name, chain) in SECTIONS.items():
        yield f"\n## {title}\n\n| Metric | In tables | Is |\n|---|---|---|"
        metrics = registry.declaration_of(scenarios.load([name], [chain])[0]).metrics
        yield from (_row(metric) for metric in metrics if metric.shown_in != "original")


def page() -> str:
    return "\n".join(_lines()) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("metrics.md").write_text(page(), encoding="utf-8")
