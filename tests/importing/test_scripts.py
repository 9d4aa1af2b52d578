"""What a script or the command line can say of a file, and what it hears back."""

import json

import archclust
from archclust.cli import main
from tests.importing.sherds import CLEAN, IDS, NAMES, VALUES, body, line


def test_skipped_rows_reach_the_notes(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN + line("Mean", VALUES.mean(axis=0)))
    assert any("Skipped row 10" in note for note in archclust.analyse(tmp_path / "a.csv", k=2).notes)


def test_the_encoding_and_the_separator_reach_the_reader(tmp_path, capsys):
    ids = [f"Łódź {name}" for name in IDS]
    path = tmp_path / "a.txt"
    path.write_bytes((line("Sample", NAMES) + body(ids=ids)).replace(",", ":").encode("cp1250"))
    assert list(archclust.read(path, encoding="cp1250", separator=":").table.ids) == ids
    assert list(archclust.analyse(path, k=2, encoding="cp1250", separator=":").labels.index) == ids
    main(["read", str(path), "--encoding", "cp1250", "--separator", ":", "--json"])
    assert json.loads(capsys.readouterr().out)["ids"] == ids
