"""The few calls that a script needs."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .analysis import findings, provenance
from .analysis.compare import COMPARISON
from .analysis.pipeline import Cache, Stage
from .analysis.results import DIAGNOSTICS, STABILITY, Results, analyse_fully
from .analysis.sensitivity import SENSITIVITY
from .analysis.settings import configured, steps
from .analysis.tables import TABLES
from .engine.progress import ProgressMonitor
from .engine.stability import Stability
from .figures.catalogue import FIGURES
from .io.arrays import project_from_data
from .io.importing import NotDetected
from .io.opening import open_file
from .io.project_file import save_project
from .io.safe_write import write_bytes
from .model.arrays import Floats
from .model.messages import ArchClustError, listing
from .model.project import Project
from .model.sourcing import MembershipRecipe
from .publish.exports import EXPORTS, export, figure_bytes, methods_with_references

if TYPE_CHECKING:
    import pandas as pd

File = str | PathLike[str]

STUDIES_BEHIND: dict[str, Stage[Any]] = {
    **dict.fromkeys(
        ("criteria", "clusters", "memberships", "silhouettes", "wss", "silhouette-by-k", "bic"), DIAGNOSTICS
    ),
    **dict.fromkeys(("ari", "jaccard", "reliability", "stability", "flow"), STABILITY),
    **dict.fromkeys(("recipes", "objects_by_recipe", "agreement"), COMPARISON),
    **dict.fromkeys(("membership", "unknowns", "confusion", "discriminant"), provenance.MEMBERSHIP),
    "sensitivity": SENSITIVITY,
}


def read(
    path: File, sheet: str | None = None, *, not_detected: NotDetected | None = None, decimal: str | None = None
) -> Project:
    """A lab's file, a distance matrix or a saved project, to pass to `analyse`."""
    return open_file(Path(path), sheet, not_detected, decimal)[0]


def analyse(data: Any, *, stability: bool | int | None = None, **settings: Any) -> "Study":
    """Cluster a DataFrame, an array, a file or what `read` gave.

    Stability is tested if `stability` is True or a number of replicates, or if there is no `k`.
    """
    project, cache = _loaded(data, settings)
    if stability and stability is not True:
        settings["replicates"] = stability
    project = configured(project, settings)
    tested = project.recipe.k is None if stability is None else bool(stability)
    return Study(analyse_fully(project, cache, ProgressMonitor(), tested))


def membership(
    data: Any, groups: str, *, transform: Any = "log10", components: int = 0, **settings: Any
) -> "pd.DataFrame":
    """Each object's probability in each group of the column `groups`, and its verdict. A blank group is an unknown."""
    import pandas as pd

    project = configured(_loaded(data, settings)[0], {"groups": groups, **settings})
    project = replace(project, membership=MembershipRecipe(steps(transform), components))
    found = provenance.membership(project, ProgressMonitor())
    ids, chances, verdicts = found.in_table_order(project.table)
    return pd.concat([pd.DataFrame(chances, ids, found.groups), pd.Series(verdicts, ids, name="verdict")], axis=1)


class Study:
    """The results of one analysis."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self.k: int = results.k
        self.variables: list[str] = list(results.prepared.measured.names)
        self.heights: Floats | None = results.tree.heights if results.cuts_the_tree else None
        self.wss, self.bss, self.tss = results.scatter.wss, results.scatter.bss, results.scatter.tss

    def __repr__(self) -> str:
        return f"<Study: {findings.recipe_title(self._results.project)}. {self.summary}>"

    @property
    def labels(self) -> "pd.Series":
        import pandas as pd

        return pd.Series(self._results.labels, pd.Index(self._results.names, name="id"), name="cluster", copy=True)

    @property
    def stability(self) -> Stability | None:
        return self._results.find(STABILITY)

    @property
    def supported_ks(self) -> list[int] | None:
        return findings.supported_ks(self._results)

    @property
    def summary(self) -> str:
        return findings.stability_sentence(self._results)

    @property
    def notes(self) -> list[str]:
        return [note.text for note in findings.all_notes(self._results)]

    @property
    def methods(self) -> str:
        return methods_with_references(self._results)

    def table(self, name: str) -> "pd.DataFrame":
        """Any sheet of the workbook, computed if it has not been."""
        import pandas as pd

        table = self._entry(TABLES, name)(self._results)
        if table is None:
            raise ArchClustError(f"This analysis has no table “{name}”.")
        columns = [pd.Series(field.values, name=field.header.replace("\n", " "), copy=True) for field in table.fields]
        return pd.concat(columns[1:], axis=1).infer_objects().set_index(columns[0])

    def figure(self, name: str, path: File, **page: Any) -> None:
        """Save one figure, of the kind that the file's suffix names. `page` may set any field of the project's Page."""
        figure, project = self._entry(FIGURES, name), self._results.project
        self._results.pipeline.get(provenance.PROJECTED)
        results = replace(self._results, project=replace(project, page=replace(project.page, **page)))
        write_bytes(Path(path), figure_bytes(figure, results, Path(path).suffix))

    def export(self, path: File, kind: str | None = None) -> None:
        """By its suffix the workbook, report, methods, script or tree; with no suffix, a folder of them all."""
        by_suffix = {entry.suffix: name for name, entry in EXPORTS.items()}
        kind = kind or self._entry(by_suffix, Path(path).suffix.lower())
        self._entry(EXPORTS, kind)
        export(kind, self._results, Path(path), ProgressMonitor())

    def save(self, path: File) -> None:
        save_project(self._results.project, self._results.pipeline.cache, Path(path))

    def _entry(self, entries: Any, name: str) -> Any:
        if name not in entries:
            raise ArchClustError(f"There is no “{name}”. Choose from {listing([key for key in entries if key], 40)}.")
        if name in STUDIES_BEHIND and entries is not EXPORTS:
            self._results.pipeline.get(STUDIES_BEHIND[name])
            self._results = replace(self._results)
        return entries[name]


def _loaded(data: Any, settings: dict[str, Any]) -> tuple[Project, Cache]:
    if isinstance(data, str | PathLike):
        return open_file(Path(data))
    if isinstance(data, Project):
        return data, Cache()
    return project_from_data(np.asarray(data) if isinstance(data, list | tuple) else data, settings), Cache()
