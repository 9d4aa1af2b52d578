"""The published fields by which volcanic rocks are named. Each point is the wt% of SiO₂, then that of the alkalis."""

from dataclasses import dataclass

Point = tuple[float, float]


@dataclass(frozen=True)
class FieldName:
    text: str  # with a line break wherever it is to have one
    short: str  # for a figure too small for that
    at: Point
    room: float  # the wt% of SiO₂ that it may span


@dataclass(frozen=True)
class Classification:
    elements: tuple[str, ...]  # whose oxides are summed on the upright axis
    boundaries: tuple[tuple[Point, ...], ...]
    names: tuple[FieldName, ...]
    corners: tuple[Point, Point]  # of the part that is always shown


# Le Bas et al. (1986). The short names are their symbols.
ALKALI_SILICA = Classification(
    elements=("Na", "K"),
    boundaries=(
        ((41, 0), (41, 7), (45, 9.4), (48.4, 11.5), (52.5, 14)),
        ((41, 3), (45, 3)),
        ((45, 0), (45, 5), (49.4, 7.3), (53, 9.3), (57.6, 11.7), (61, 13.5)),
        ((45, 5), (52, 5), (57, 5.9), (63, 7), (69, 8)),
        ((52, 0), (52, 5), (49.4, 7.3), (45, 9.4)),
        ((57, 0), (57, 5.9), (53, 9.3), (48.4, 11.5)),
        ((63, 0), (63, 7), (57.6, 11.7), (52.5, 14), (47.4, 16.3)),
        ((77, 0), (69, 8), (69, 13)),
    ),
    names=(
        FieldName("Picro-\nbasalt", "Pc", (43, 1.1), 3.8),
        FieldName("Basalt", "B", (48.5, 0.6), 6.5),
        FieldName("Basaltic\nandesite", "O1", (54.5, 0.9), 4.9),
        FieldName("Andesite", "O2", (60, 0.9), 5.8),
        FieldName("Dacite", "O3", (68, 0.9), 9),
        FieldName("Rhyolite", "R", (74, 11), 9),
        FieldName("Trachy-\nbasalt", "S1", (49.1, 5.7), 4.2),
        FieldName("Basaltic\ntrachy-\nandesite", "S2", (53, 7.1), 5),
        FieldName("Trachy-\nandesite", "S3", (57.6, 8.9), 6),
        FieldName("Trachyte,\ntrachydacite", "T", (64.3, 11.2), 8.5),
        FieldName("Tephrite,\nbasanite", "U1", (44.8, 7.3), 6),
        FieldName("Phono-\ntephrite", "U2", (48.9, 9.4), 5.5),
        FieldName("Tephri-\nphonolite", "U3", (53, 11.6), 6),
        FieldName("Phonolite", "Ph", (57.3, 13.9), 7),
        FieldName("Foidite", "F", (42, 11.5), 8),
    ),
    corners=((37, 0), (79, 15)),
)

# Peccerillo & Taylor (1976), no further than they drew them. The 1.5 at 52% is misprinted there as 1.3.
POTASSIUM_SILICA = Classification(
    elements=("K",),
    boundaries=(
        ((48, 0.3), (52, 0.5), (56, 0.7), (63, 1.0), (70, 1.3), (78, 1.6)),
        ((48, 1.2), (52, 1.5), (56, 1.8), (63, 2.4), (70, 3.0)),
        ((48, 1.6), (52, 2.4), (56, 3.2), (63, 4.0)),
    ),
    names=(
        FieldName("Low-K (tholeiitic)", "Low-K", (71, 0.5), 13),
        FieldName("Calc-alkaline", "Medium-K", (73, 2.2), 10),
        FieldName("High-K\ncalc-alkaline", "High-K", (67, 3.6), 9),
        FieldName("Shoshonitic", "Shoshonitic", (54, 4.8), 14),
    ),
    corners=((45, 0), (79, 6)),
)
