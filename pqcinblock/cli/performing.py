"""Runs a command that writes results. A question's input is checked before the slow imports."""

from typing import Any

from pqcinblock.analysis.commands import ANALYSES, Analysis
from pqcinblock.cli.reporter import TerminalReporter
from pqcinblock.config.request import Request
from pqcinblock.pipeline.running import run_question
from pqcinblock.results.folder import read_manifest


def perform(request: Request[Any], verbosity: int) -> None:
    reporter, resumed = TerminalReporter(verbosity), request.execution.resume
    resumes_analysis = resumed and read_manifest(resumed).get("kind") in ANALYSES
    if resumes_analysis or isinstance(request.command, Analysis):
        from pqcinblock.cli.actions import analyse

        analyse(request, resumed if resumes_analysis else None, reporter)
        return
    with reporter:
        results, folder = run_question(request, reporter)
    from pqcinblock.cli.actions import conclude_question

    conclude_question(results, folder, reporter)
