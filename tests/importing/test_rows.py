"""Which rows are objects: by where a label stands and by the numbers, never by a word alone."""

import numpy as np
import pytest

from tests.importing.sherds import CLEAN, DATA, HEADER, IDS, NAMES, VALUES, body, line, turned

MEAN = VALUES.mean(axis=0).round(2)
SD = VALUES.std(axis=0, ddof=1).round(2)
RSD = (100 * SD / MEAN).round(1)
LEAST = VALUES.min(axis=0)
GREATEST = VALUES.max(axis=0)
LIMITS = [2, 1, 5, 10, 3]
ACCEPTED = [131, 192, 205, 480, 67]

FOOTERS = {
    "German": line("Mittelwert", MEAN) + line("Standardabw.", SD) + line("Nachweisgrenze", LIMITS),
    "French": line("Moyenne", MEAN) + line("Écart-type", SD) + line("CV (%)", RSD),
    "Russian": line("Мин.", LEAST) + line("Макс.", GREATEST) + line("Среднее", MEAN) + line("СКО", SD),
    "unknown words": line("Pienin", LEAST) + line("Suurin", GREATEST) + line("Keskiarvo", MEAN) + line("Hajonta", SD),
    "unknown words with digits": line("Átlag 1-8", MEAN) + line("Szórás 1-8", SD) + line("V% 1-8", RSD),
    "unknown limits after a mean": line("Mean", MEAN) + line("Määritysraja", [2.5, 1.1, 5, 12, 3]),
    "unknown limits alone": line("Määritysraja", LIMITS),
    "no labels": "\n" + line("", MEAN) + line("", SD),
    "microprobe": "\n"
    + line("Minimum", LEAST)
    + line("Maximum", GREATEST)
    + line("Average", MEAN)
    + line("Sigma", SD)
    + line("No. of data", [8] * 5),
    "accepted values": line("AVE", MEAN)
    + line("Accepted values", ACCEPTED)
    + line("% of accepted", [99, 101, 98, 100, 97]),
    "accepted values alone": line("BHVO-2 (certified)", ACCEPTED) + line("GeoReM", ACCEPTED[::-1]),
    "a mean without an outlier": line("Average", VALUES[1:].mean(axis=0).round()) + line("2 SD", 2 * SD),
    "limits": line("LOD", LIMITS) + line("LOQ", [3 * limit for limit in LIMITS]),
    "limits with a unit": line("MDL (ppm)", LIMITS),
    "a batch number": line("Partia", [7301442] * 5),
    "a spread alone": line("Std. Dev.", SD),
    "quartiles": line("Median", np.median(VALUES, axis=0)) + line("IQR", [80, 215, 110, 240, 35]),
    "a sum": line("Sum", VALUES.sum(axis=0).round(1)),
}
UNDER_THE_NAMES = {
    "masses and units": line("", [85, 88, 90, 137, 66]) + line("", ["ppm"] * 5),
    "wavelengths without a label": line("", [780.023, 407.771, 343.823, 455.403, 213.857]),
    "masses alone": line("", [85, 88, 90, 138, 66]),
    "wavelengths": line("Wavelength (nm)", [780.023, 407.771, 343.823, 455.403, 213.857]),
    "a commercial lab's": line("Unit", ["ppm"] * 5)
    + line("Lower Limit", LIMITS)
    + line("Upper Limit", [10000] * 5)
    + line("Method", ["ICP-MS"] * 5),
}


@pytest.mark.parametrize("kind", FOOTERS)
def test_statistics_under_the_table(read, kind):
    result = read(CLEAN + FOOTERS[kind])
    assert (result.ids, result.data) == (IDS, DATA)
    assert "Skipped row" in result.report


@pytest.mark.parametrize("kind", UNDER_THE_NAMES)
def test_numbers_that_belong_to_the_header(read, kind):
    result = read(HEADER + UNDER_THE_NAMES[kind] + body())
    assert (result.ids, result.data) == (IDS, DATA)


@pytest.mark.parametrize("word", ["average", "total", "moyenne", "Lod", "SD", "Max", "mean", "accepted", "median"])
@pytest.mark.parametrize("rows", [[1], [7], [0, 3, 6], [4, 5, 6, 7]])
@pytest.mark.parametrize("has_ids", [True, False])
def test_a_word_in_a_description_drops_no_object(read, word, rows, has_ids):
    words = [word if row in rows else ["good", "poor"][row % 2] for row in range(8)]
    labels = [f"{name},{text}" for name, text in zip(IDS, words)] if has_ids else words
    header = line("Sample,State" if has_ids else "State", NAMES)
    assert read(header + body(ids=labels)).data == DATA


@pytest.mark.parametrize(
    "name", ["Lod", "Lod 12", "Total Station 4", "SD 12", "Std 1", "Trench N", "Blank", "Mean Hill 3"]
)
def test_an_id_that_sounds_like_a_statistic(read, name):
    ids = [*IDS[:7], name]
    assert read(HEADER + body(ids=ids)).ids == ids


@pytest.mark.parametrize("label", ["{} mean", "Average", "", "{}", "Ø"])
@pytest.mark.parametrize("with_spread", [True, False])
def test_the_mean_under_each_block_of_readings(read, label, with_spread):
    text = HEADER
    for name, centre in zip(IDS, VALUES):
        readings = (centre * np.random.default_rng(int(centre[0])).normal(1, 0.03, (3, 5))).round(2)
        text += body(readings, [f"{name}{letter}" for letter in "abc"])
        text += line(label.format(name), readings.mean(axis=0).round(2))
        if with_spread:
            text += line("s", readings.std(axis=0, ddof=1).round(2))
    assert read(text).ids == [f"{name}{letter}" for name in IDS for letter in "abc"]


def test_a_mean_whose_readings_are_not_in_the_table_is_an_object(read):
    ids = [*IDS[:7], "KX-08 mean (n=5)"]
    result = read(HEADER + body(ids=ids) + line("KX-08 sd", [2, 3, 4, 5, 1]))
    assert (result.ids, result.data) == (ids, DATA)


@pytest.mark.parametrize("name", ["Blank", "Standard", "QC", "Std 2"])
def test_a_control_reading_under_a_mean_is_an_object(read, name):
    assert read(CLEAN + line("Mean", MEAN) + line(name, LIMITS)).ids == [*IDS, name]


def test_a_mean_over_its_readings(read):
    text = line("Sample,Row", NAMES) + line("all,mean", MEAN) + body(ids=[f"{name},spot" for name in IDS])
    assert read(text).data == DATA


def test_limits_and_batches_beside_samples_in_columns(read):
    values = [VALUES[0], LIMITS, [5521034] * 5, *VALUES[1:], LIMITS, [5521099] * 5]
    result = read(turned(values, [IDS[0], "RDL", "QC Batch", *IDS[1:], "RDL", "QC Batch"]))
    assert (result.ids, result.data) == (IDS, DATA)


def test_a_line_above_the_runs_names_them(read):
    text = line("Run", NAMES)
    for name, row in zip(IDS, VALUES):
        text += f"{name}  3/2/2021 10:10:00 AM\n" + line("1", row - 1) + line("2", row + 1) + line("x", row) + "\n"
    assert read(text).ids == [name for name in IDS for _ in range(2)]


def test_nameless_spreads_under_published_means(read):
    rows = "".join(line(f"Group {name},12", row) + line(",", (row / 20).round(1)) for name, row in zip(IDS, VALUES))
    assert read(line("Group,n", NAMES) + rows).data == DATA


def test_errors_under_each_element_of_samples_in_columns(read):
    rows = "".join(line(name, values) + line("sd", (values / 20).round(1)) for name, values in zip(NAMES, VALUES.T))
    result = read(line("Sample", IDS) + rows)
    assert (result.ids, result.data, result.table.errors_of("Zn").values[0]) == (IDS, DATA, round(VALUES[0, 4] / 20, 1))


def test_headings_over_objects_with_ids_become_a_description(read):
    table = read(HEADER + "Ur\n" + body(VALUES[:4]) + "Kish\n" + body(VALUES[4:], IDS[4:])).table
    assert list(table.column("Section").texts) == ["Ur"] * 4 + ["Kish"] * 4


@pytest.mark.parametrize("seed", range(4))
def test_no_reading_is_taken_for_a_mean_by_chance(read, seed):
    rng = np.random.default_rng(seed)
    centres = np.repeat(rng.uniform(5, 200, (300, 5)), 4, axis=0)
    values = (centres * rng.normal(1, 0.02, centres.shape)).round(seed % 2)
    assert len(read(HEADER + body(values, [f"S{row}" for row in range(1200)])).ids) == 1200
