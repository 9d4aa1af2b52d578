"""The steps of preparation. A project can hold, and so save, those that `AnyStep` lists."""

from .averaging import AverageRepeats
from .calibration import Calibrate
from .carbonate import CorrectCarbonate
from .columns import DefineNotDetected, DeleteColumns, InsertColumn, RenameColumn, SetRole, SetUnit
from .conversions import ConvertForms, ConvertUnits
from .deriving import AddTotalIron, DeriveVariable
from .other_files import AppendBatch, JoinCatalogue, JoinMeasurements
from .rows import AddRows, DeleteRows, EditCells
from .sample_names import NameSamples
from .step import Record

AnyStep = (
    AddRows
    | AddTotalIron
    | AppendBatch
    | AverageRepeats
    | Calibrate
    | ConvertForms
    | ConvertUnits
    | CorrectCarbonate
    | DefineNotDetected
    | DeleteColumns
    | DeleteRows
    | DeriveVariable
    | EditCells
    | InsertColumn
    | JoinCatalogue
    | JoinMeasurements
    | NameSamples
    | Record
    | RenameColumn
    | SetRole
    | SetUnit
)
