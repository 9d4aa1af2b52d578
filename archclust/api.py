"""The few calls that a script needs."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from .analysis import adjusting, findings, provenance
from .analysis.baseline import BASELINE, has_baseline
from .analysis.categories import source_titles
from .analysis.pipeline import Cache, Stage
from .analysis.quality.words import headline, quality_notes
from .analysis.results import STABILITY, Results, analyse_fully
from .analysis.settings import configured
from .analysis.sourcing.listing import listed_rows
from .analysis.sourcing.roster import is_sourcing
from .analysis.sourcing.settings import set_up
from .analysis.sourcing.words import sourcing_notes
from .analysis.summaries import SUMMARISED
from .analysis.tables import TABLES
from .analysis.tables.cross import ACROSS, DOWN
from .analysis.tables.shape import ResultTable
from .engine.progress import ProgressMonitor
from .engine.stability import Stability
from .figures.catalogue import FIGURES
from .figures.kept import kept_figures
from .figures.quality import QUALITY_FIGURES
from .io.arrays import project_from_data
from .io.importing import ReadOptions
from .io.opening import open_file, with_options
from .io.project_file import save_project
from .io.quality_options import QualityOptions, with_quality_options
from .io.safe_write import write_bytes
from .model.arrays import Floats
from .model.messages import ArchClustError, listing
from .model.project import Project
from .model.view import COLUMN
from .publish.exports import EXPORTS, export, figure_bytes, methods_with_references
from .publish.quality import quality_figure_bytes, quality_methods, quality_tables, write_quality_workbook
from .publish.report_sections import with_only_sections
from .publish.sourcing import write_sourcing_report

if TYPE_CHECKING:
    import pandas as pd

File = str | PathLike[str]
Entry = TypeVar("Entry")


def read(path: File, sheet: str | None = None, **options: Any) -> Project:
    """Read a lab's file, a distance matrix or a saved project, to pass to `analyse`.

    The options are `not_detected` ("below" or "missing"), `decimal`, `encoding`, `separator` and `fill_down`.
    `append` adds objects and `join` adds variables by id, each from one or several sheets, files or DataFrames.
    """
    project, _ = open_file(Path(path), ReadOptions(sheet, **options))
    return project


def analyse(data: Any, *, stability: bool | int | None = None, **settings: Any) -> "Study":
    """Cluster a DataFrame, an array, a file or what `read` gave.

    Stability is tested if `stability` is True or a number of replicates, or if there is no `k`. The options of `read`
    may be among the settings.
    """
    project, cache = _loaded(data, settings, ReadOptions.taken_from(settings))
    if stability and not isinstance(stability, bool):
        settings["replicates"] = stability
    project = configured(project, settings)
    tested = project.recipe.k is None if stability is None else bool(stability)
    return Study(analyse_fully(project, cache, ProgressMonitor(), tested))


def membership(
    data: Any,
    groups: str | None = None,
    *,
    references: Any = None,
    reasons: bool = False,
    report: File | None = None,
    sections: Collection[str] | None = None,
    **settings: Any,
) -> "pd.DataFrame":
    """Give each object's p-value in each group of the column `groups`, and its verdict. A blank there marks a find.

    With `references`, a table or a project, the groups are theirs and the objects of `data` are the finds. `reasons`
    adds a column of them. The settings are `test`, `dilution`, `variables`, and the classical test's `transform` and
    `components`. The notes, with the self-test, are in the result's `attrs["notes"]`. `report` names a PDF or
    Word file to write, with the given `sections` or the usual ones.
    """
    import pandas as pd

    options = ReadOptions.taken_from(settings)
    given, cache = _loaded(data, settings, options)
    library = None if references is None else _loaded(references, {}, options.for_another_file())[0]
    project = set_up(given, library, {"groups": groups, **settings})
    found = provenance.saved_membership(project, cache, ProgressMonitor())
    if report:
        write_sourcing_report(project, cache, sections, Path(report), ProgressMonitor())
    rows = listed_rows(project, found, only_finds=library is not None)
    frame = pd.DataFrame(rows.probabilities, rows.ids, found.groups)
    frame.insert(frame.shape[1], "verdict", rows.verdicts, allow_duplicates=True)
    if reasons:
        frame.insert(frame.shape[1], "reason", rows.reasons, allow_duplicates=True)
    frame.attrs["notes"] = [note.text for note in (*sourcing_notes(project, found), *given.import_report)]
    return frame


def quality(data: Any, **settings: Any) -> "Quality":
    """Check a run by its standards, blanks and repeats, and calibrate it if asked.

    The settings are `accepted` (a file or a DataFrame), `calibrate`, `batches`, `pair_repeats`, `sample_column`,
    `standards`, `blanks`, `samples`, `all_samples` and `recommended`. `analyse` and `membership` take them too.
    """
    project, _ = _loaded(data, settings, ReadOptions.taken_from(settings))
    if settings:
        raise ArchClustError(f"Quality control has no setting “{next(iter(settings))}”. See docs/scripting.md.")
    return Quality(project)


class Quality:
    """What quality control found. Its `project` is the prepared table, to pass to `analyse` or `membership`."""

    def __init__(self, project: Project) -> None:
        self.project = project

    def __repr__(self) -> str:
        return f"<Quality: {self.summary}>"

    @property
    def summary(self) -> str:
        return headline(self.project)

    @property
    def notes(self) -> list[str]:
        return [note.text for note in quality_notes(self.project)]

    @property
    def methods(self) -> str:
        return quality_methods(self.project)

    def table(self, name: str) -> "pd.DataFrame":
        """Give any table of the Quality page that applies to this run."""
        return _frame(_look_up(quality_tables(self.project), name))

    def figure(self, name: str, path: File) -> None:
        """Save "drift" or "calibration", as the kind of file that the suffix names."""
        figure = _look_up(QUALITY_FIGURES, name)
        write_bytes(Path(path), quality_figure_bytes(figure, self.project, Path(path).suffix))

    def export(self, path: File) -> None:
        """Save the tables as one workbook."""
        if Path(path).suffix.lower() != ".xlsx":
            raise ArchClustError(f"The name of the workbook must end in .xlsx, and “{Path(path).name}” does not.")
        write_quality_workbook(self.project, Path(path), ProgressMonitor())


class Study:
    """The results of one analysis."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self.k: int = results.k
        self.variables: list[str] = list(results.prepared.measured.names)
        self.heights: Floats | None = results.tree.heights if results.cuts_the_tree else None
        self.wss: float = results.scatter.wss
        self.bss: float = results.scatter.bss
        self.tss: float = results.scatter.tss

    def __repr__(self) -> str:
        return f"<Study: {findings.recipe_title(self._results.project)}. {self.summary}>"

    @property
    def labels(self) -> "pd.Series":
        import pandas as pd

        return pd.Series(self._results.labels, pd.Index(self._results.names, name="id"), name="cluster", copy=True)

    @property
    def stability(self) -> Stability | None:
        return self._results.stability_by_k

    @property
    def supported_ks(self) -> list[int] | None:
        """The K that beat an unstructured cloud, which is tested now if need be. None if stability was not tested."""
        if self._results.find(STABILITY):
            self._run([BASELINE])
        return findings.supported_ks(self._results)

    @property
    def summary(self) -> str:
        return findings.stability_sentence(self._results)

    @property
    def notes(self) -> list[str]:
        notes = [*findings.all_notes(self._results), *self._results.project.import_report]
        return [note.text for note in notes]

    @property
    def methods(self) -> str:
        return methods_with_references(self._results)

    def split(self, cluster: int) -> "Study":
        """Give the study with one automatic cluster split into its subgroups."""
        return self._of(adjusting.split(self._results, cluster))

    def join(self, *clusters: int) -> "Study":
        """Give the study with several automatic clusters made one."""
        return self._of(adjusting.join(self._results, clusters))

    def table(self, name: str, *, by: str = "", against: str = "", for_print: bool = False) -> "pd.DataFrame":
        """Give any sheet of the workbook, computing what it needs, or with `for_print` the form that a paper prints.

        A summary is `by` "clusters", "groups" or a column, and a cross-table sets that `against` another.
        """
        definition = _look_up(TABLES, name)
        self._run(definition.needs)
        table = definition.build(self._classed(by, against))
        if table is None:
            raise ArchClustError(f"This analysis has no table “{name}”.")
        if for_print and table.for_print:
            return _frame(table.for_print)
        return _frame(table)

    def figure(self, name: str, path: File, *, by: str = "", **page: Any) -> None:
        """Save one figure, or one kept in the project, as the kind of file that the suffix names.

        It is coloured `by` "clusters", "groups" or a column. `page` may set any field of the project's Page.
        """
        project = replace(self._classed(by).project, page=replace(self._results.project.page, **page))
        figure = _look_up({**kept_figures(project), **FIGURES}, name)
        self._run(figure.needs)
        if is_sourcing(self._results.project):
            with suppress(ArchClustError):  # finds have the colour of their verdict, if they can be tested
                self._run([provenance.MEMBERSHIP])
        results = replace(self._results, project=project)
        write_bytes(Path(path), figure_bytes(figure, results, Path(path).suffix))

    def export(self, path: File, kind: str | None = None, sections: Collection[str] | None = None) -> None:
        """Save, by its suffix, the workbook, report, methods, script or tree; with no suffix, a folder of them all.

        `sections` names what the report is to hold, in place of what is usual for the job.
        """
        if kind:
            _look_up(EXPORTS, kind)
        else:
            kind_by_suffix = {entry.suffix: name for name, entry in EXPORTS.items()}
            kind = _look_up(kind_by_suffix, Path(path).suffix.lower())
        export(kind, with_only_sections(self._results, sections), Path(path), ProgressMonitor())

    def save(self, path: File) -> None:
        """Save the project with its results, for the window to open."""
        save_project(self._results.project, self._results.pipeline.cache, Path(path))

    def _of(self, project: Project) -> "Study":
        is_tested = self._results.find(STABILITY) is not None
        return Study(analyse_fully(project, self._results.pipeline.cache, ProgressMonitor(), is_tested))

    def _classed(self, by: str, against: str = "") -> Results:
        project = self._results.project
        sources = {source.removeprefix(COLUMN): source for source in source_titles(self._results)}
        if by:
            source = _look_up(sources, by)
            project = ACROSS.choose(SUMMARISED.choose(project, source), source).with_view(colour_by=source)
        if against:
            project = DOWN.choose(project, _look_up(sources, against))
        return replace(self._results, project=project)

    def _run(self, stages: Iterable[Stage[Any]]) -> None:
        for stage in stages:
            if stage is not BASELINE or has_baseline(self._results.recipe):
                self._results.pipeline.get(stage)
        self._results = replace(self._results)  # a fresh copy, as the old one remembers what was not yet known


def _frame(table: ResultTable) -> "pd.DataFrame":
    import pandas as pd

    columns = [pd.Series(field.values, name=field.header.replace("\n", " "), copy=True) for field in table.fields]
    return pd.concat(columns[1:], axis=1).infer_objects().set_index(columns[0])


def _look_up(entries: Mapping[str, Entry], name: str) -> Entry:
    if name not in entries:
        raise ArchClustError(f"There is no “{name}”. Choose from {listing([key for key in entries if key], 40)}.")
    return entries[name]


def _loaded(data: Any, settings: dict[str, Any], options: ReadOptions) -> tuple[Project, Cache]:
    """The settings of quality control are taken out, and applied."""
    checks = QualityOptions.taken_from(settings)
    project, cache = _opened(data, settings, options)
    return with_quality_options(project, checks), cache


def _opened(data: Any, settings: dict[str, Any], options: ReadOptions) -> tuple[Project, Cache]:
    if isinstance(data, str | PathLike):
        return open_file(Path(data), options)
    if isinstance(data, Project):
        return with_options(data, options), Cache()
    if isinstance(data, list | tuple):
        data = np.asarray(data)
    return with_options(project_from_data(data, settings, options), options), Cache()
