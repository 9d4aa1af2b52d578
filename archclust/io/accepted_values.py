"""Reading the accepted values of standards, and keeping them for the lab's later projects."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from ..model.accepted import accepted_in, for_standards_of, merged
from ..model.messages import ArchClustError
from ..model.project import Project
from ..model.quality import AcceptedValue
from .importing import Sheet, build_table, choose_sheet, read_sheets, sheet_from_text
from .importing.overrides import with_objects
from .importing.plan import SkipReason
from .importing.reading import layout_in, rearranged
from .safe_write import make_folder, write_bytes

KEPT_FILE = "accepted-values.json"
LAYOUT = "Give a row for each standard, with its name first, and a column for each element, headed as in “Rb (ppm)”."


def read_accepted(path: Path) -> tuple[AcceptedValue, ...]:
    return _accepted_in_sheets(read_sheets(path))


def accepted_from_text(text: str) -> tuple[AcceptedValue, ...]:
    if not text.strip():
        raise ArchClustError(f"The clipboard holds no table. {LAYOUT} Copy those cells, and try again.")
    return _accepted_in_sheets([sheet_from_text(text)])


def _accepted_in_sheets(sheets: Sequence[Sheet]) -> tuple[AcceptedValue, ...]:
    """The rows that a table of samples would skip as certified values are the very ones wanted here."""
    chosen = choose_sheet(sheets)
    sheet = rearranged(chosen, sheets) or chosen
    layout = layout_in(sheets, sheet)
    certified = [row.index for row in layout.skipped_rows if row.reason is SkipReason.REFERENCE]
    layout = replace(with_objects(layout, certified, True), not_detected="missing")
    accepted = accepted_in(build_table(sheet, layout).table)
    if not accepted:
        raise ArchClustError(f"No accepted value was found. {LAYOUT}")
    return accepted


def kept_values(folder: Path) -> tuple[AcceptedValue, ...]:
    """Read the values that the lab has given so far, from the folder of the program's preferences."""
    path = folder / KEPT_FILE
    try:
        return msgspec.json.decode(path.read_bytes(), type=tuple[AcceptedValue, ...])
    except FileNotFoundError:
        return ()
    except (OSError, msgspec.DecodeError) as error:
        raise ArchClustError(
            f"The accepted values kept in {path} cannot be read. Move that file away, and give them again."
        ) from error


def keep_values(folder: Path, accepted: Sequence[AcceptedValue]) -> None:
    """Add values to those that are kept, each in place of any earlier one for that element of that standard."""
    content = msgspec.json.format(msgspec.json.encode(merged(kept_values(folder), accepted)))
    make_folder(folder)
    write_bytes(folder / KEPT_FILE, content)


def with_kept_values(project: Project, folder: Path) -> Project:
    """Give the project any kept values that its standards lack. Those that it has stay as they are."""
    if not project.quality.controls:
        return project
    accepted = merged(for_standards_of(project, kept_values(folder)), project.quality.accepted)
    if len(accepted) == len(project.quality.accepted):
        return project
    return project.with_quality(accepted=accepted)
