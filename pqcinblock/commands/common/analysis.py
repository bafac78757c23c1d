"""A command that works from saved results. An interrupted one is resumed by doing it again."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pandas as pd

from pqcinblock.commands.common.command import Outcome
from pqcinblock.commands.common.folder_command import FolderCommand
from pqcinblock.commands.common.narrowing import narrowed, variants_named
from pqcinblock.commands.common.saved import declared_tables, load_studies, load_times
from pqcinblock.config.options import Several, argument, option
from pqcinblock.config.settings import TimesPath
from pqcinblock.core.manifest import Manifest
from pqcinblock.core.records import Reporter
from pqcinblock.core.results import Results
from pqcinblock.inputs.times.durations import Reading
from pqcinblock.pipeline.resuming import resumable
from pqcinblock.results.folder import ResultsFolder, refuse_if_used

TablesAndNotes = tuple[dict[str, pd.DataFrame], list[str]]


class Analysed(NamedTuple):
    manifest: Manifest
    studies: Sequence[Results]


class Analysis(FolderCommand):
    folders: Several[TimesPath] = argument(
        (), "DIR...", "Results folders. `compare` and `paper` also take files of times."
    )
    sign: Several[str] = option((), "NAME...", "Keep only these schemes.", "-s")

    @abstractmethod
    def analyse(self) -> Analysed: ...

    def run(self, reporter: Reporter) -> Outcome:
        refuse_if_used(self.output_dir)
        return self.written(self.analyse(), reporter)

    def written(self, analysed: Analysed, reporter: Reporter) -> Outcome:
        with resumable(folder := ResultsFolder(self.output_dir, analysed.manifest).create()):
            return self.published(analysed.studies, folder, reporter)

    def finish(self, folder: ResultsFolder, reporter: Reporter) -> Outcome:
        return self.published(self.analyse().studies, folder, reporter)

    def manifest_of(self, sources: Sequence[Results]) -> Manifest:
        return self.new_manifest(sources={each.name: each.manifest.as_dict() for each in sources})

    def narrowed(self, studies: Sequence[Results]) -> Sequence[Results]:
        variants = variants_named(studies, self.sign)
        return [narrowed(study, variants) for study in studies] if variants else studies

    def from_times(
        self,
        tables_of: Callable[[Sequence[Results]], TablesAndNotes],
        in_memory: Sequence[Results] = (),
    ) -> Analysed:
        """For a command that makes tables of its own from the times in its folders and files."""
        notices: list[str] = []
        read = [load_times(path, Reading(notices.append)) for path in self.folders]
        studies = load_studies([*read, *in_memory])
        tables, notes = tables_of(studies)
        if notices or notes:
            tables["notes"] = pd.DataFrame({"note": [*notices, *notes]})
        manifest = self.manifest_of(studies)
        results = Results(self.name, manifest, tables, declared=declared_tables())
        return Analysed(manifest, self.narrowed([results]))
