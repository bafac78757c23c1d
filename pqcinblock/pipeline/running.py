"""A question from beginning to end. A new run and a resumed one take the same path."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from pqcinblock.config.request import Request
from pqcinblock.config.settings import Execution
from pqcinblock.config.workloads import Workloads
from pqcinblock.core.errors import InputError
from pqcinblock.core.records import Reporter
from pqcinblock.pipeline import resuming
from pqcinblock.pipeline.executors import cluster
from pqcinblock.pipeline.opening import open_folder
from pqcinblock.pipeline.plan import make_plan
from pqcinblock.questions import questions
from pqcinblock.questions.question import Question
from pqcinblock.results.folder import ResultsFolder, refuse_if_used

if TYPE_CHECKING:
    from pqcinblock.core.results import Results


def run_question(
    request: Request[Question], reporter: Reporter, writes_files: bool = True
) -> tuple["Results", Path]:
    execution, workloads, imported = request.execution, Workloads(), None
    with cluster(execution.scheduler) as client:
        if execution.resume:
            folder = open_folder(execution.resume)
            if folder.manifest.kind not in questions():
                raise InputError(
                    f"{folder.path} holds the output of `{folder.manifest.kind}`; "
                    f"the command pqcinblock --resume {folder.path} finishes it"
                )
            request = resuming.reopen(folder, questions()[folder.manifest.kind], request)
        else:
            refuse_if_used(execution.output_dir)
            plan = make_plan(request, workloads, reporter)
            folder = ResultsFolder.create(execution.output_dir, plan.manifest)
            imported = plan.imported
        with resumable(folder):
            from pqcinblock.pipeline.stages import Stages  # Bad input does not wait for them.

            Stages(folder, request, workloads, reporter).complete(imported, client)
            return _results(folder, execution if writes_files else None, reporter), folder.path


def _results(folder: ResultsFolder, execution: Execution | None, reporter: Reporter) -> "Results":
    """Without `execution`, nothing is written."""
    # These need pandas, which bad input should not wait for.
    from pqcinblock.pipeline.loading import load_results
    from pqcinblock.pipeline.publishing import publish
    from pqcinblock.results.saved_tables import saved_readers

    results = load_results(folder)
    if execution:
        publish([results], folder, execution, reporter)
        results.saved.update(saved_readers(folder.path))
    return results


@contextlib.contextmanager
def resumable(folder: ResultsFolder) -> Iterator[None]:
    """Unlocks the folder at the end, and adds the way to go on to an error that stops the run."""
    with folder:
        try:
            yield
        except (KeyboardInterrupt, OSError, MemoryError) as error:
            error.add_note(f"Finished work is saved; continue with --resume {folder.path}")
            raise
