"""What is said and drawn of the automatic clusters."""

import numpy as np
import pytest
from scipy.stats import mannwhitneyu
from sklearn.linear_model import LinearRegression

import archclust
from archclust.analysis import findings
from archclust.analysis.baseline import BASELINE
from archclust.analysis.results import STABILITY
from archclust.engine.discriminant import best_pair_of_each, exceedances
from archclust.figures.catalogue import FIGURES
from archclust.figures.layers import Text
from archclust.figures.layout import compose
from archclust.figures.style import symbol
from archclust.model.view import Page
from archclust.publish.printer import POINTS_IN_MM, print_style
from tests.simulated_groups import ELEMENTS, SPREAD, around, many_groups, one_population, with_subgroups_and_a_stray


@pytest.fixture(scope="module")
def study():
    return archclust.analyse(with_subgroups_and_a_stray(), stability=6, max_k=4)


def test_the_stability_at_k_is_that_of_the_automatic_labels_and_the_clouds_wait_to_be_asked(study):
    assert study.k == 3 and study.labels.iloc[-1] == 0
    assert study.stability.at(3).labels.tolist() == study.labels.tolist()
    assert study._results.find(STABILITY).at(3).labels.all()
    assert study._results.find(BASELINE) is None
    assert isinstance(study.supported_ks, list)
    ari = study.table("ari")
    assert ari.index.tolist() == ["Automatic", 2, 3, 4] and "Suggested" not in ari


def test_a_split_is_stated_and_the_join_that_reverses_it_leaves_nothing_to_state(study):
    assert study.table("portraits").Subgroups.tolist() == [2, 1, 1]
    split = study.split(1)
    assert split.labels.tolist()[:24] == [1] * 12 + [2] * 12
    assert "(now clusters 1 and 2)" in split.methods
    assert split.join(1, 2).methods == study.methods
    with pytest.raises(archclust.ArchClustError, match="Cluster 2 has no subgroups"):
        study.split(2)
    with pytest.raises(archclust.ArchClustError, match="no cluster 9"):
        study.join(1, 9)


def test_one_population_has_no_figure_of_trust():
    study = archclust.analyse(one_population(), stability=4, max_k=3)
    assert study.summary == "No separate groups were found: the objects look like one population."
    assert "Jaccard" not in study.methods and "Jaccard" not in study.table("clusters")
    assert study.table("jaccard").index.tolist() == [2, 3]
    with pytest.raises(archclust.ArchClustError, match="no table"):
        study.table("portraits")
    assert "5 objects are too few" in archclust.analyse(one_population().iloc[:5], stability=False).summary


def test_the_planted_differences_are_named_and_the_close_pair_is_found():
    centres = np.zeros((3, len(ELEMENTS)))
    centres[1, [0, 3]] = (1.0, -1.0)  # Cr and Sr
    centres[2] = 4.6 * SPREAD / np.sqrt(len(ELEMENTS)) * np.resize([1, -1], len(ELEMENTS))
    study = archclust.analyse(around(centres, [60, 60, 60]), stability=False)
    first, distant, close = (study.labels.iloc[start : start + 60].mode()[0] for start in (0, 60, 120))
    portraits = study.table("portraits")
    assert portraits.loc[distant, ["What sets it apart", "Best pair"]].tolist() == ["high Cr, low Sr", "Cr and Sr"]
    assert portraits["Barely apart from"].dropna().to_dict() == {first: close, close: first}


@pytest.mark.parametrize(
    ("sizes", "jaccards", "readings", "ending"),
    [
        ([98, 13], [0.88, 0.57], ["only the bulk", "unstable"], "but neither is stable."),
        ([98, 13], [0.98, 0.9], ["highly stable", "highly stable"], "both highly stable."),
        ([60, 40], [0.88, 0.57], ["highly stable", "unstable"], "1 of them stable."),
    ],
)
def test_a_cluster_is_not_called_stable_for_its_size_alone(sizes, jaccards, readings, ending):
    centres = np.zeros((2, len(ELEMENTS)))
    centres[1, ::2] = 1
    results = archclust.analyse(around(centres, sizes), stability=4)._results
    stability = results.find(STABILITY)
    stability.own.jaccard[:] = jaccards
    assert findings.trust_readings(results, stability.own) == readings
    assert findings.stability_sentence(results).endswith(ending)


def test_exceedances_are_mann_whitneys_u_with_ties_and_gaps():
    rng = np.random.default_rng(0)
    values = rng.integers(0, 6, (40, 3)).astype(float)
    labels = np.repeat([1, 2, 3, 4], 10)
    values[[3, 15], 1] = np.nan
    values[:8, 2] = np.nan
    chances = exceedances(values, labels)
    own, others = (part[~np.isnan(part)] for part in (values[:10, 1], values[10:, 1]))
    assert chances[0, 1] == pytest.approx(mannwhitneyu(own, others).statistic / (len(own) * len(others)))
    assert chances[0, 2] == 0.5
    assert best_pair_of_each(values, labels)[0] == (0, 1)


def test_an_arrow_is_the_slope_of_its_variable_on_the_two_components():
    table = with_subgroups_and_a_stray()
    table *= np.random.default_rng(0).lognormal(0, 0.15, (len(table), 1))  # dilution, which the metric discounts
    results = archclust.analyse(table, stability=False)._results
    biplot = FIGURES["biplot"].build(results, print_style(Page()))
    slopes = LinearRegression().fit(biplot.points, results.prepared.transformed.values).coef_
    slopes = slopes[[ELEMENTS.index(name) for name in biplot.arrow_names]]
    assert np.arctan2(*biplot.arrows.T) == pytest.approx(np.arctan2(*slopes.T))


def test_forty_clusters_differ_in_colour_and_are_all_named_in_print():
    results = archclust.analyse(many_groups(40), stability=False)._results
    style = print_style(Page(labels=False))
    numbers = {str(label) for label in range(1, 41)}
    assert len({style.colour(mark) for mark in range(40)}) == 40
    greys = print_style(Page(greyscale=True))
    assert len({(greys.colour(mark), symbol(mark)) for mark in range(40)}) == 40

    def texts(layers):
        return {layer.text for layer in layers if isinstance(layer, Text)}

    for name in ("biplot", "dendrogram"):
        scene = FIGURES[name].build(results, style)
        assert texts(compose(scene, 180 * POINTS_IN_MM, 120 * POINTS_IN_MM).inside) >= numbers
        assert texts(compose(scene, 85 * POINTS_IN_MM, 75 * POINTS_IN_MM).outside) >= numbers
