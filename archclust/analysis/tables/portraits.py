"""What sets each cluster apart."""

import numpy as np

from ..automatic import second_thoughts
from ..portraits import MARKED, PORTRAITS, Portrait
from ..results import Results
from .separating import NO_VARIABLES
from .shape import Field, ResultTable, TableDefinition, cluster_field, pick_cluster_of_row

TITLE = "What sets the clusters apart"
NOTHING_MARKED = "no single variable"
MEANING = (
    f"“High” and “low” hold in at least {MARKED:.0%} of the comparisons of a member with an object of another cluster. "
    "The best pair is the plot on which the cluster overlaps the others least."
)


def traits_field(portraits: tuple[Portrait, ...]) -> Field:
    texts = [portrait.traits or NOTHING_MARKED for portrait in portraits]
    return Field("What sets it apart", texts if len(portraits) > 1 else [""])


def _portraits(results: Results) -> ResultTable | None:
    portraits = results.find(PORTRAITS)
    if not portraits:
        return None
    if len(portraits) == 1 and portraits[0].subgroups == 1:  # there is nothing to set it apart from
        return None
    fields = [
        cluster_field(np.arange(1, results.k + 1)),
        Field("Size", np.bincount(results.labels)[1:], decimals=0),
        traits_field(portraits),
        Field("Best pair", [" and ".join(portrait.pair) for portrait in portraits], names_variables=True),
    ]
    printed_fields = list(fields)
    if results.is_own_partition:
        subgroups = np.array([portrait.subgroups for portrait in portraits])
        neighbours = np.array([portrait.barely_apart_from or np.nan for portrait in portraits])
        barely_apart = Field("Barely apart\nfrom", neighbours, decimals=0)
        fields += [Field("Subgroups", subgroups, decimals=0), barely_apart]
        if (subgroups > 1).any():
            printed_fields.append(Field("Subgroups", np.where(subgroups > 1, subgroups, np.nan), decimals=0))
        if not np.isnan(neighbours).all():
            printed_fields.append(barely_apart)
    note = f"{second_thoughts(results)} {MEANING}".strip()
    for_print = ResultTable(TITLE, printed_fields, note)
    return ResultTable(TITLE, fields, note, pick=pick_cluster_of_row(results), for_print=for_print)


PORTRAITS_TABLE = TableDefinition(_portraits, needs=(PORTRAITS,), if_empty=NO_VARIABLES)
