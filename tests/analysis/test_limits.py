"""Values beyond a limit, and the variables that mostly are. The numbers are simulated."""

import numpy as np
import pytest

import archclust
from archclust.analysis.scope import scope_of
from archclust.analysis.tables import TABLES
from archclust.model import edits, preparation, repeats, table_edits
from archclust.model.messages import ArchClustError


def table(size=40, **columns):
    """One population, with these columns too, whose last cell is repeated to the end."""
    rng = np.random.default_rng(0)
    cells = {name: np.round(100 * rng.lognormal(0, 0.08, size), 1) for name in ("Rb", "Sr", "Zr")}
    cells |= {name: [*own, *[own[-1]] * (size - len(own))] for name, own in columns.items()}
    rows = [[f"S{row}", *own] for row, own in enumerate(zip(*cells.values()))]
    return "\n".join(",".join(map(str, row)) for row in [["Sample", *cells], *rows])


def used(project):
    return [column.name for column in scope_of(project).columns]


HIGH = [5831, 5971, 5789, 5812, 5270, 6105, 5544, 5902]
NEAR = [5.1, 5.4, 6.2, 5.8, 7.3, 5.2, 8.9, 6.6]


@pytest.mark.parametrize(
    ("cells", "is_kept"),
    [
        ([*HIGH, "<5"], True),
        ([*HIGH[:3], *NEAR, "<5"], True),
        ([28, 31, 30, 33, "<5"], True),
        ([5831, "<5"], True),
        ([*HIGH, *NEAR[:2], "bdl"], True),
        ([*NEAR, "<5"], False),
        ([*NEAR, 16, 18, 21, "<5"], False),
        ([*NEAR, "bdl"], False),
        ([*HIGH, "<5000"], False),
        ([*NEAR, "<1", "<1", "<50"], False),
        (["<5"], False),
        ([*[">1000"] * 8, "<5"], True),
    ],
)
def test_a_variable_mostly_below_detection_is_kept_if_the_rest_stands_clear(project, cells, is_kept):
    chosen = project(table(Sb=cells))
    assert ("Sb" in used(chosen)) is is_kept
    assert [note.variable for note in scope_of(chosen).notes] == ["Sb"]


@pytest.mark.parametrize("size", [30, 300])
@pytest.mark.parametrize("spread", [0.1, 0.3, 0.5])
@pytest.mark.parametrize("stated", [True, False])
def test_the_tail_of_one_population_stays_out(project, size, spread, stated):
    for seed in range(4):
        true = np.round(10 * np.random.default_rng(seed).lognormal(0, spread, size), 2)
        limit = np.quantile(true, 0.6 + 0.1 * seed)
        cells = np.where(true > limit, true.astype(str), f"<{limit:.2f}" if stated else "<LOD")
        assert "Sb" not in used(project(table(size, Sb=cells.tolist())))


def test_without_a_stated_limit_errors_or_a_partner_can_vouch_for_a_variable(project):
    assert "Sb" in used(project(table(Sb=[*HIGH, 0], **{"Sb error": [*[60] * 8, ""]})))
    assert "Sb" not in used(project(table(Sb=[*HIGH, 0], **{"Sb error": [*[1500] * 8, ""]})))
    cobalt = [830, 792, 799, 720, 823, 801, 777, 845]
    assert used(project(table(Sb=[*HIGH, "bdl"], Co=[*cobalt, "bdl"])))[3:] == ["Sb", "Co"]
    assert used(project(table(Sb=[*HIGH, "bdl"], Co=[*["bdl"] * 5, *cobalt, "bdl"])))[3:] == []


@pytest.mark.parametrize("method", ["auto", "ward"])
def test_an_element_that_only_a_minority_has_sets_it_apart(run, method):
    high = [*HIGH, *np.add(HIGH, 77)]
    settings = {"transform": "log10", "k": 2} if method == "ward" else {}
    labels = run(table(Sb=[*high, "<5"]), method=method, **settings).labels
    assert labels.tolist() == [1] * 16 + [2] * 24


def test_a_mean_is_a_limit_where_the_values_are(run):
    cells = table(Sb=[*HIGH, "<5"], Pb=[">10000", *[9000] * 7, 20, 22, 21])
    means = TABLES["cluster_means"].build(run(cells, transform="log10", k=2))
    first_mean, first_sd, second_mean = (means.fields[place] for place in (2, 3, 6))
    assert (first_mean.values[3], second_mean.values[3]) == (pytest.approx(np.mean(HIGH)), "<5")
    assert (first_mean.values[4], np.isnan(first_sd.values[4])) == (">9125", True)


def test_the_methods_say_what_became_of_values_above_range(project):
    study = archclust.analyse(project(table(Pb=[">10000", 20, 22, 21])), k=2)
    assert "above the range of measurement (n = 1) were replaced by the upper limit" in study.methods


@pytest.fixture
def doubtful(project):
    return project(table(Sb=["n.d.", "n.d.", *NEAR]))


def test_an_undefined_nd_is_refused_while_it_would_be_used(doubtful):
    with pytest.raises(ArchClustError, match="Sb of object S0 says"):
        archclust.analyse(doubtful, k=2)
    unticked = edits.tick_variables(doubtful, ["Sb"], False)
    assert used(unticked) == ["Rb", "Sr", "Zr"]
    with pytest.raises(ArchClustError, match="may mean not detected"):
        scope_of(preparation.add_ratio(unticked, "Sb", "Rb"))
    with pytest.raises(ArchClustError, match="may mean not detected"):
        repeats.average_repeats(table_edits.set_cells(unticked, np.array([1]), {"Sample": ["S0"]}), "Sample")


@pytest.mark.parametrize(("meaning", "value"), [("below", 0.65 * 5.1), ("missing", 6.6)])
def test_its_meaning_can_be_given_later(doubtful, meaning, value):
    study = archclust.analyse(doubtful, k=2, not_detected=meaning)
    assert study.table("prepared")["Sb"].iloc[0] == pytest.approx(value)
    assert "Values reported as n.d. were taken to be" in study.methods


def test_sourcing_refuses_it_too(project):
    sources = project(table(Source=["A"] * 20 + ["B"] * 19 + [""], Sb=[*NEAR * 4, *NEAR[:7], "n.d."]))
    with pytest.raises(ArchClustError, match="Sb of object S39 says"):
        archclust.membership(sources, "Source")


@pytest.mark.parametrize(("lacking", "objects", "variables"), [(2, 38, 7), (10, 40, 3), (20, 40, 3)])
def test_variables_are_left_out_rather_than_many_objects(project, lacking, objects, variables):
    cells = [*[""] * lacking, *HIGH]
    scope = scope_of(project(table(La=cells, Ce=cells, Nd=cells, Sm=cells)))
    assert (len(scope.rows), len(scope.columns)) == (objects, variables)
    assert scope.notes[0].keys == tuple(range(lacking))


@pytest.mark.parametrize("number", [14, 28])
def test_a_tight_group_is_apart_from_what_is_below_an_unstated_limit(run, number):
    rng = np.random.default_rng(1)
    antimony, cobalt = np.round(rng.lognormal([[8.7], [6.7]], 0.05, (2, number)))
    labels = run(table(Sb=[*antimony, "bdl"], Co=[*cobalt, "bdl"]), method="auto").labels
    assert labels.tolist() == [1] * number + [2] * (40 - number)


def test_one_population_is_not_split_at_an_unstated_limit(run):
    true = np.round(10 * np.random.default_rng(1).lognormal(0, 0.2, 40), 2)
    assert run(table(Sb=np.where(true > 9.5, true.astype(str), "bdl").tolist()), method="auto").k == 1
