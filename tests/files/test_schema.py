from archclust.io.project_file import MIGRATIONS, VERSION
from tests.files.schema import schema, snapshot_path

ADVICE = """What a project file can hold has changed, so an older ArchClust would not understand this one's files.
Raise VERSION in archclust/io/project_file.py and add a migration. Then write its snapshot and fixture with
    python -m tests.files.schema
Never rewrite those of a version that has been released.
"""


def test_the_schema_is_that_of_its_version():
    assert snapshot_path(VERSION).exists(), ADVICE
    recorded = set(snapshot_path(VERSION).read_text(encoding="utf-8").splitlines())
    present = set(schema())
    changes = [f"+ {line}" for line in sorted(present - recorded)]
    changes += [f"- {line}" for line in sorted(recorded - present)]
    assert not changes, ADVICE + "\n".join(changes)


def test_every_earlier_version_has_a_migration():
    assert sorted(MIGRATIONS) == list(range(1, VERSION))
