"""`pqcinblock report`."""

from pqcinblock.commands.common.analysis import Analysed, Analysis
from pqcinblock.commands.common.command import Outcome
from pqcinblock.commands.common.saved import load_studies, question_of
from pqcinblock.core.errors import InputError
from pqcinblock.core.records import Reporter
from pqcinblock.results.folder import ResultsFolder


class Report(Analysis):
    """Redraw saved results in place, or merge several studies."""

    name = "report"

    def analyse(self) -> Analysed:
        if not self.folders:
            raise InputError("report needs at least one results folder")
        studies = load_studies(self.folders)
        for study in studies:
            if len(studies) > 1 and not question_of(study.manifest):
                kind = study.manifest.kind
                raise InputError(f"{study.name} is the output of `{kind}`, which cannot be merged")
        return Analysed(self.manifest_of(studies), self.narrowed(studies))

    @property
    def _is_in_place(self) -> bool:
        if len(self.folders) != 1:
            return False
        return not self.output_dir or self.output_dir.resolve() == self.folders[0].resolve()

    def run(self, reporter: Reporter) -> Outcome:
        if not self._is_in_place:
            return super().run(reporter)
        if self.sign:
            raise InputError(
                "--sign would take rows out of this folder's tables; give a new one with -o"
            )
        with ResultsFolder.open(self.folders[0]) as folder:
            folder.lock()
            return self.finish(folder, reporter)
