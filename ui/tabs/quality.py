"""The Quality page: standards, calibration, repeats, and which elements to trust. It works without clusters."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox

from archclust.analysis.quality import advice, words
from archclust.analysis.quality.review import REVIEW, Review, review_of
from archclust.analysis.results import Results
from archclust.analysis.tables import quality as tables
from archclust.analysis.tables.shape import ResultTable, TableDefinition
from archclust.figures.quality import AGAINST, AS_CALIBRATED, QUALITY_FIGURES, VARIABLE, QualityFigure
from archclust.figures.scene import Scene
from archclust.model import calibrating, repeat_pairing
from archclust.model.chemistry import pretty
from archclust.model.messages import count, listing
from archclust.model.project import Project
from archclust.model.quality import Kind
from archclust.model.steps.calibration import calibration_in
from archclust.model.table import Role

from ..commands import data, quality, selection
from ..pane import Pane, named
from ..presenter import ProjectPresenter
from ..table.results import ResultCard
from ..theme import screen_style
from ..views.controls import controls
from ..views.plot import Plot
from ..widgets import Chooser, flow, label, row, split, tip
from .tab_set import Tab, TabSet

TableOfProject = Callable[[Project], ResultTable | None]

ABOUT_ACCEPTED = "A table with a row or a column for each standard, and the units in its headers"
ABOUT_BATCHES = "Each batch is calibrated apart. A column of dates makes a batch of each day."


def finished_review(presenter: ProjectPresenter) -> Review | None:
    """Give the review once a worker has computed it. Where nothing can be clustered, no worker does."""
    results = presenter.results
    if not presenter.computing.is_current:
        return None
    if results is None or presenter.computing.why_stopped(REVIEW):
        return review_of(presenter.project)
    return results.find(REVIEW)


class QualityCard(ResultCard):
    def __init__(self, presenter: ProjectPresenter, build: TableOfProject, if_empty: str) -> None:
        super().__init__(presenter, TableDefinition(lambda _: None, needs=(REVIEW,), if_empty=if_empty))
        self.build = build

    def table_of(self, results: Results | None) -> ResultTable | None:
        return self.build(self.presenter.project) if finished_review(self.presenter) else None

    def waiting_words(self) -> str:
        return "" if finished_review(self.presenter) else "Working…"


class QualityPlot(Plot):
    def __init__(self, presenter: ProjectPresenter, figure: QualityFigure) -> None:
        super().__init__(presenter, figure.figure)
        self.quality_figure = figure

    def waiting_words(self) -> str:
        return "" if finished_review(self.presenter) else "Working…"

    def make_scene(self, results: Results | None) -> Scene | None:
        if not finished_review(self.presenter):
            return None
        return self.quality_figure.draw(self.presenter.project, screen_style())

    def export(self) -> None:
        if self.presenter.results:
            super().export()
        else:
            self.presenter.run(quality.save_figure, self.quality_figure)


class KindsPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        marks = [
            self.command(kind.value.capitalize(), partial(quality.mark_as, kind=kind), when=selection.has_objects)
            for kind in Kind
        ]
        about = "Standards or blanks with one name are readings of one material, and share its accepted values"
        rename = self.command("Name the material…", quality.name_material, about, quality.has_selected_controls)
        presenter.selected.connect(self.touch)
        self.stack(
            flow(row(label("Mark the selected rows as"), *marks), rename), QualityCard(presenter, tables.kinds, "")
        )


class PrecisionPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        needs = "This needs accepted values, or something that was read twice."
        by_element = QualityCard(presenter, tables.precision, needs)
        by_standard = QualityCard(presenter, tables.standards, "No row is a standard.")
        accepted = row(
            label("Accepted values"),
            self.command("Open…", quality.open_accepted, ABOUT_ACCEPTED, _has_standards),
            self.command("Paste", quality.paste_accepted, ABOUT_ACCEPTED, _has_standards),
            self.command(
                "Use the kept ones", quality.use_kept_values, "Those given in earlier projects", _has_standards
            ),
            self.command("Remove", quality.remove_accepted, "From this project only", _has_accepted),
        )
        self.stack(flow(accepted), split(by_element, by_standard))


class DriftPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        variable, against, as_calibrated = controls(self, (VARIABLE, AGAINST, AS_CALIBRATED))
        self.follow(lambda: against.setEnabled(_review_says(presenter, lambda review: review.run.is_by_clock)))
        self.shown_if(as_calibrated, lambda: _is_calibrated(presenter))
        self.stack(flow(variable, against, as_calibrated), QualityPlot(presenter, QUALITY_FIGURES["drift"]))


class CalibrationPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        about = "Apply the lines and drifts of the table below, as one step that can be undone"
        apply = self.command("Calibrate", quality.calibrate, about, _can_calibrate)
        take_back = self.command("Take the calibration back", quality.take_back_calibration)
        self.shown_if(apply, lambda: not _is_calibrated(presenter))
        self.shown_if(take_back, lambda: _is_calibrated(presenter))
        self.state = label(soft=True)
        self.follow(lambda: self.state.setText(self._state()))
        lines = QualityCard(presenter, tables.calibration, "Nothing to calibrate against.")
        plot = QualityPlot(presenter, QUALITY_FIGURES["calibration"])
        bar = flow(apply, take_back, *controls(self, (VARIABLE,)), self.state)
        self.stack(bar, split(plot, lines, shares=(6, 5), down=True))

    def _state(self) -> str:
        review = finished_review(self.presenter)
        return words.calibration_sentence(review) if review else ""


class RepeatsPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        pair = self.command("Pair by name…", quality.pair_repeats, "Find names such as S12_01 and S12_02")
        self.column = Chooser(partial(presenter.edit, "Name the samples", repeat_pairing.use_sample_column), 14)
        self.follow(self._offer_columns)
        leave_out = self.command("Leave selection out", selection.leave_out, when=selection.has_objects)
        average = self.command("Average…", data.average_repeats, "Make one row of each sample's readings")
        presenter.selected.connect(self.touch)
        card = QualityCard(
            presenter, tables.disagreements, "No reading disagrees with others that bear its sample's name."
        )
        self.by_likeness = QCheckBox("Alike neighbouring rows are repeats")
        self.by_likeness.setToolTip(tip("Untick this if they are different objects, such as a few from each source."))
        self.by_likeness.clicked.connect(self._pair_by_likeness)
        self.follow(lambda: self.by_likeness.setChecked(presenter.project.quality.pairs_by_likeness))
        self.shown_if(self.by_likeness, self._has_streaks)
        bar = flow(pair, named("The sample is named in", self.column), self.by_likeness, row(leave_out, average))
        self.stack(bar, card)

    def _has_streaks(self) -> bool:
        return _review_says(self.presenter, lambda review: review.has_streaks)

    def _pair_by_likeness(self) -> None:
        is_on = self.by_likeness.isChecked()
        self.presenter.edit("Pair by likeness", Project.with_quality, pairs_by_likeness=is_on)

    def _offer_columns(self) -> None:
        project = self.presenter.project
        names = {column.name: column.name for column in project.table.having(Role.DESCRIPTION)}
        self.column.offer({"": project.table.columns[0].name, **names}, project.quality.sample_column)


class AdvicePage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.button = self.command("Follow the advice", quality.follow_advice, when=self._to_untick)
        self.effect = label(soft=True)
        self.follow(lambda: self.effect.setText(self._effect()))
        card = QualityCard(presenter, self._table, "The advice needs samples with measurements.")
        self.stack(row(self.button, self.effect, None), card)

    def _table(self, project: Project) -> ResultTable | None:
        results = self.presenter.results
        return tables.elements(project, results.prepared.measured if results else None)

    def _to_untick(self, presenter: ProjectPresenter) -> list[str]:
        return advice.to_untick(presenter.project) if finished_review(presenter) else []

    def _effect(self) -> str:
        names = [pretty(name) for name in self._to_untick(self.presenter)]
        if not names:
            return "No ticked element needs to be left out." if finished_review(self.presenter) else ""
        return f"It unticks {count(len(names), 'element')}: {listing(names, 12)}."


KINDS_TAB = Tab("Kinds", KindsPage)
CALIBRATION_TAB = Tab("Calibration", CalibrationPage)
TABS = (
    KINDS_TAB,
    Tab("Precision and recovery", PrecisionPage),
    Tab("Drift", DriftPage),
    CALIBRATION_TAB,
    Tab("Repeats", RepeatsPage),
    Tab("Elements to trust", AdvicePage),
)


class QualityPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, needs=(REVIEW,))
        self.headline = label(wrap=True)
        self.headline.setAccessibleName("Quality")
        if presenter.project.table.holds_distances:
            self.stack(self.headline, None)
            return
        self.tabs = TabSet(presenter, TABS)
        self.batch_choosers = [Chooser(lambda _: self._choose_batches(), letters) for letters in (16, 8)]
        first, second = self.batch_choosers
        batches = row(named("Batches by", first), named("and", second))
        export = self.command("Export…", quality.export_tables, "Save the tables of this page as one workbook")
        self.tabs.setCornerWidget(row(batches, export))
        self.follow(self._offer_batches)
        self.stack(self.headline, self.tabs)

    def refresh(self) -> None:
        super().refresh()
        if finished_review(self.presenter):
            self.headline.setText(words.headline(self.presenter.project))

    def _offer_batches(self) -> None:
        review = finished_review(self.presenter)
        if not review:
            return
        chosen = [*calibrating.batch_columns(self.presenter.project), "", ""]
        names = {name: name for name in (*chosen, *review.possible_batch_columns) if name}
        for chooser, name in zip(self.batch_choosers, chosen):
            chooser.offer({"": "nothing", **names}, name)
            chooser.setEnabled(not review.is_calibrated)
            chooser.setToolTip("Take the calibration back to change them." if review.is_calibrated else ABOUT_BATCHES)

    def _choose_batches(self) -> None:
        names = tuple(chooser.value for chooser in self.batch_choosers)
        self.presenter.edit("Choose the batches", calibrating.choose_batches, names)


def _review_says(presenter: ProjectPresenter, question: Callable[[Review], bool]) -> bool:
    review = finished_review(presenter)
    return review is not None and question(review)


def _has_standards(presenter: ProjectPresenter) -> bool:
    return _review_says(presenter, lambda review: review.has_standards)


def _has_accepted(presenter: ProjectPresenter) -> bool:
    return bool(presenter.project.quality.accepted)


def _is_calibrated(presenter: ProjectPresenter) -> bool:
    return calibration_in(presenter.project.steps) is not None


def _can_calibrate(presenter: ProjectPresenter) -> bool:
    return _review_says(presenter, lambda review: not review.objection_to_calibrating)
