"""The steps of preparation. A project can hold, and so save, those that `AnyStep` lists."""

from .averaging import AverageRepeats
from .carbonate import CorrectCarbonate
from .columns import DeleteColumns, InsertColumn, RenameColumn, SetRole, SetUnit
from .conversions import ConvertForms, ConvertUnits
from .deriving import DeriveVariable
from .other_files import AppendBatch, JoinCatalogue
from .rows import AddRows, DeleteRows, EditCells
from .step import Record

AnyStep = (
    AddRows
    | AppendBatch
    | AverageRepeats
    | ConvertForms
    | ConvertUnits
    | CorrectCarbonate
    | DeleteColumns
    | DeleteRows
    | DeriveVariable
    | EditCells
    | InsertColumn
    | JoinCatalogue
    | Record
    | RenameColumn
    | SetRole
    | SetUnit
)
