"""The preparation of a format-1 project, which recorded its steps only as sentences.

Each sentence becomes a step that is described by it. Where later edits depend on what was done, the step is
recognised from the sentence. No cell of the table changes.
"""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np

from ...model.chemistry import pretty, recognise
from ...model.derived import computed, formula_for
from ...model.formula import Operation, Operator, Variable
from ...model.groups import unused_name
from ...model.messages import count, listing
from ...model.steps import AnyStep
from ...model.steps.conversions import factor_to_form
from ...model.table import Column, Role, Table

Json = dict[str, Any]
ReadMember = Callable[[str], np.ndarray]

BATCH_HEADER = "(Batch)"
APPENDED = re.compile(r"From “.*”, [\d,]+ (?:object|unknown)s? (?:was|were) added", re.DOTALL)
AVERAGED = re.compile(r"Repeat readings with the same (?P<by>.*) were averaged \(")
CARBONATE = re.compile(r"Concentrations were corrected for carbonate")
CONVERTED = re.compile(r"Concentrations were converted by atomic weights: (?P<pairs>.*)\.")
RATIO = re.compile(r"The ratio (?P<name>.*) was added as a variable\.")


def upgrade(content: Json, read_member: ReadMember) -> None:
    project = content["project"]
    sentences = project.pop("history")
    sources = project.pop("sources")
    table = _table(project["table"], read_member)
    imported = [_table(source["table"], read_member) for source in sources]

    shown = [column.name for column in table.columns if column.header == BATCH_HEADER]
    project["batch_column"] = shown[0] if shown else ""
    project["batches"] = _batches(sources, imported, table, project["batch_column"])
    project["steps"] = []
    project["absentees"] = []
    for note in project["import_report"]:
        note["after_import"] = any(note["text"].startswith(f"{source['title']}: ") for source in sources[1:])

    for place, sentence in enumerate(sentences):
        step: Json = {"step": "record"}
        if CARBONATE.match(sentence):
            appended_before = sum(1 for earlier in sentences[:place] if APPENDED.match(earlier))
            step = _carbonate(project, table, project["batches"][1 + appended_before :])
        elif found := AVERAGED.match(sentence):
            step = _averaging(project, table, imported, found["by"])
        elif found := CONVERTED.fullmatch(sentence):
            step = _conversion(found["pairs"])
        elif found := RATIO.fullmatch(sentence):
            step = _ratio(project, table, found["name"], _new_forms(sentences[place:]))
        project["steps"].append(_worded(step, sentence, table))
    if sources and not sentences and _differs(project["table"], sources[0]["table"]):
        project["steps"].append({"step": "record"})


def _worded(step: Json, sentence: str, table: Table) -> Json:
    """A step that would write the same sentence is left to do so, and can then keep it up to date."""
    if msgspec.convert(step, AnyStep).describe(table) == sentence:
        return step
    return step | {"wording": sentence}


def _table(saved: Json, read_member: ReadMember) -> Table:
    columns = tuple(_column(column, read_member) for column in saved["columns"])
    return Table(columns, read_member(saved["keys"]), read_member(saved["included"]))


def _column(saved: Json, read_member: ReadMember) -> Column:
    return Column(
        name=saved["name"],
        role=Role(saved["role"]),
        values=read_member(saved["values"]),
        status=read_member(saved["status"]),
        texts=read_member(saved["texts"]),
        header=saved["header"],
        unit=saved["unit"],
    )


def _differs(table: Json, imported: Json) -> bool:
    """Tables that share an array name the same member. Deleting a row, for one, left no sentence."""
    return bool(table["columns"] != imported["columns"] or table["keys"] != imported["keys"])


def _batches(sources: list[Json], imported: list[Table], table: Table, batch_column: str) -> list[Json]:
    """An appended object is known by the title in the batch column, or failing that by its id."""
    titles: list[str] = []
    for source in sources:
        titles.append(unused_name(source["title"], titles))
    labels = table.column(batch_column).texts if batch_column else np.full(len(table), "", object)
    is_unlabelled = np.array([label not in titles[1:] for label in labels.tolist()])

    batches: list[Json] = []
    is_placed = np.zeros(len(table), bool)
    for source, own, title in zip(sources, imported, titles):
        keys = own.keys
        if batches:
            ids = set(own.ids)
            has_id = np.array([name in ids for name in table.ids.tolist()])
            keys = table.keys[~is_placed & ((labels == title) | (is_unlabelled & has_id))]
        is_placed |= np.isin(table.keys, keys)
        batches.append(source | {"keys": keys.tolist()})
    return batches


def _carbonate(project: Json, table: Table, later_batches: list[Json]) -> Json:
    elements = {column.name: _element(column) for column in table.having(Role.MEASUREMENT)}
    left_out = [name for name, element in elements.items() if element in ("Ca", "Sr")]
    corrected = [name for name, element in elements.items() if element and name not in left_out]
    calcium = [name for name in left_out if _is_calcium(name)]
    missed = [key for batch in later_batches for key in batch["keys"]]
    if missed:
        ids = table.ids[np.isin(table.keys, missed)].tolist()
        _add_note(
            project,
            f"An earlier ArchClust did not correct for carbonate the {count(len(ids), 'object')} added after the "
            f"correction ({listing(ids)}). Data ▸ Carbonate correction corrects just those.",
            missed,
        )
    return {
        "step": "correct carbonate",
        "calcium": calcium[0] if calcium else "",
        "corrected": corrected,
        "untouched": [name for name in table.names if name not in corrected],
        "left_out": left_out,
        "missed": missed,
    }


def _element(column: Column) -> str:
    """A column may have been renamed since, but keeps its header."""
    analyte = recognise(column.name) or recognise(column.header)
    return analyte.element if analyte else ""


def _is_calcium(name: str) -> bool:
    analyte = recognise(name)
    return analyte is not None and analyte.element == "Ca" and analyte.formula != "CaCO3"


def _averaging(project: Json, table: Table, imported: list[Table], by: str) -> Json:
    if imported and by in imported[0].names:
        first = imported[0]
        samples = dict(zip(table.ids[::-1].tolist(), table.keys[::-1].tolist()))
        is_gone = ~np.isin(first.keys, table.keys)
        for key, name in zip(first.keys[is_gone].tolist(), first.column(by).texts[is_gone].tolist()):
            project["absentees"].append({"key": key, "sample": samples.get(name)})
    readings = [column.name for column in table.having(Role.AUXILIARY) if column.header == "Readings"]
    return {"step": "average repeats", "by": by, "first_rows": [], "readings": readings[0] if readings else ""}


def _conversion(pairs: str) -> Json:
    forms = _forms(pairs)
    return {"step": "convert forms", "forms": forms, "new_names": forms}


def _forms(pairs: str) -> dict[str, str]:
    """Read 'SiO₂ to Si and CaO to Ca'."""
    plain = unicodedata.normalize("NFKC", pairs)
    return dict(re.findall(r"(?:^|, | and )([^,]+?) to (\w+)", plain))


def _new_forms(sentences: list[str]) -> dict[str, str]:
    """What each variable had become by the end of these steps, if it was converted."""
    last_forms: dict[str, str] = {}
    for sentence in sentences:
        if found := CONVERTED.fullmatch(sentence):
            forms = _forms(found["pairs"])
            last_forms = forms | {first: forms.get(form, form) for first, form in last_forms.items()}
    return last_forms


def _ratio(project: Json, table: Table, name: str, new_forms: dict[str, str]) -> Json:
    """Give a ratio's column its formula, if the table still has the column and both of its inputs."""
    ratios = [column for column in table.having(Role.MEASUREMENT, Role.AUXILIARY) if pretty(column.header) == name]
    if not ratios:
        return {"step": "record"}
    ratio = ratios[-1]
    for slash in re.finditer("/", ratio.header):
        above = _input(table, ratio.header[: slash.start()], new_forms)
        below = _input(table, ratio.header[slash.end() :], new_forms)
        if above and below:
            formula = formula_for(Operation(Operator.DIVIDE, above, below), table)
            project["table"]["columns"][table.names[ratio.name]]["formula"] = msgspec.to_builtins(formula)
            _note_stale_cells(project, table, ratio, computed(ratio, formula, table))
            return {"step": "record"}
    return {"step": "record", "computed": ratio.name}


def _input(table: Table, name: str, new_forms: dict[str, str]) -> Variable | None:
    """Find what has become of a ratio's input. A ratio of ratios is left as the numbers that it has."""
    columns = [
        column for column in table.having(Role.MEASUREMENT) if "/" not in column.header or recognise(column.header)
    ]
    names = [column.name for column in columns]
    if name in names:
        return Variable(name)
    if new_forms.get(name) in names:
        return Variable(new_forms[name], 1 / factor_to_form(name, new_forms[name]))
    for column in columns:
        analyte = recognise(column.header)
        if name == column.header or (analyte and name == analyte.formula and not recognise(column.name)):
            return Variable(column.name)
    return None


def _note_stale_cells(project: Json, table: Table, ratio: Column, fresh: Column) -> None:
    is_stale = ~np.isclose(ratio.values, fresh.values, rtol=1e-9, atol=0, equal_nan=True)
    if is_stale.any():
        _add_note(
            project,
            f"An earlier ArchClust did not keep {ratio.name} in step with its inputs, and it was saved out of date for "
            f"{listing(table.ids[is_stale].tolist())}. The first change to the table computes it afresh.",
            table.keys[is_stale].tolist(),
            ratio.name,
        )


def _add_note(project: Json, text: str, keys: list[int], variable: str = "") -> None:
    project["import_report"].insert(0, {"text": text, "keys": keys, "variable": variable, "after_import": True})
