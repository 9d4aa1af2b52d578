"""The cache of compiled code, on a small loop in a folder of its own."""

import importlib.util
import sys

import pytest
from numba.core import config
from numba.core.codegen import CPUCodegen

SOURCE = "from archclust.engine.compiled import compiled\n@compiled\ndef double(x):\n    return 2 * x\n"
DAMAGES = {
    "empty": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "zeros": lambda content: bytes(len(content)),
}


@pytest.fixture
def is_compiled_afresh(tmp_path, monkeypatch):
    """Gives a function that loads and calls the loop, as a new run would."""
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "small_loop.py").write_text(SOURCE)

    def new_run():
        spec = importlib.util.spec_from_file_location("small_loop", tmp_path / "small_loop.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "small_loop", module)
        spec.loader.exec_module(module)
        assert module.double(21) == 42
        return not module.double.stats.cache_hits

    return new_run


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_file_is_replaced(is_compiled_afresh, tmp_path, suffix, damage):
    assert is_compiled_afresh()
    (file,) = tmp_path.rglob(f"*{suffix}")
    file.write_bytes(DAMAGES[damage](file.read_bytes()))
    assert is_compiled_afresh()
    assert not is_compiled_afresh()


def test_a_file_that_can_be_neither_read_nor_replaced_stops_nothing(is_compiled_afresh, tmp_path):
    is_compiled_afresh()
    (index,) = tmp_path.rglob("*.nbi")
    index.unlink()
    index.mkdir()
    assert is_compiled_afresh()


@pytest.mark.parametrize(("place", "is_kept"), [(0, True), (1, False), (2, False)], ids=["system", "name", "features"])
def test_code_serves_another_version_of_the_system_but_no_other_processor(
    is_compiled_afresh, monkeypatch, place, is_kept
):
    is_compiled_afresh()
    described = CPUCodegen.magic_tuple

    def described_otherwise(codegen):
        parts = list(described(codegen))
        parts[place] += "2"
        return tuple(parts)

    monkeypatch.setattr(CPUCodegen, "magic_tuple", described_otherwise)
    assert is_compiled_afresh() != is_kept
