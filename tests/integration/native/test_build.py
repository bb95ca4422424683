import ctypes
from concurrent.futures import ThreadPoolExecutor

import pytest

from opconform.errors import BackendError
from opconform_backends.cpp.build import cached_library


@pytest.fixture
def sources(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_dir", lambda name: tmp_path / "cache")
    folder = tmp_path / "sources"
    folder.mkdir()
    (folder / "answer.hpp").write_text("#define ANSWER 1\n")
    (folder / "answer.cpp").write_text(
        '#include <opconform.h>\n#include "answer.hpp"\n'
        'extern "C" OPC_EXPORT int answer() { return ANSWER; }\n'
    )
    return folder


def test_it_is_built_once_however_many_ask(sources, tmp_path, monkeypatch):
    log, compiler = tmp_path / "log", tmp_path / "compiler.sh"
    compiler.write_text(f'echo "$@" >> {log}\nexec c++ "$@"\n')
    monkeypatch.setenv("CXX", f"sh {compiler}")
    with ThreadPoolExecutor(4) as pool:
        libraries = set(pool.map(cached_library, [sources] * 4))
    assert libraries == {cached_library(sources)}
    assert log.read_text().count("-shared") == 1


def test_a_change_of_header_or_flags_builds_again(sources, monkeypatch):
    first = cached_library(sources)
    (sources / "answer.hpp").write_text("#define ANSWER 2\n")
    second = cached_library(sources)
    assert [ctypes.CDLL(str(library)).answer() for library in (first, second)] == [1, 2]
    monkeypatch.setenv("CXXFLAGS", "-g")
    assert cached_library(sources) != second


@pytest.mark.parametrize("damaged_suffix", [".so", ".sha256"])
def test_damaged_cache_is_rebuilt(sources, damaged_suffix):
    path = cached_library(sources).with_suffix(damaged_suffix)
    size = path.stat().st_size
    path.write_bytes(path.read_bytes()[: size // 2])
    assert ctypes.CDLL(str(cached_library(sources))).answer() == 1
    assert path.stat().st_size == size


def test_no_compiler(sources, tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", str(tmp_path / "absent"))
    with pytest.raises(BackendError, match=r"needs a C\+\+17 compiler, and cannot run .*absent"):
        cached_library(sources)


def test_a_failed_build_names_the_cause_and_leaves_no_library(sources, tmp_path):
    (sources / "broken.cpp").write_text("#error half finished\n")
    with pytest.raises(BackendError, match=r"broken.cpp:1.*half finished"):
        cached_library(sources)
    assert not list(tmp_path.rglob("*.so"))


def test_a_cache_that_cannot_be_written(sources, tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(BackendError, match="cannot build the cpp backend in"):
        cached_library(sources)
