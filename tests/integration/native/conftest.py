import subprocess
from pathlib import Path

import pytest

from opconform.backend.native import include_dir

COMPILERS = {".c": ["cc", "-std=c99"], ".cpp": ["c++", "-std=c++17"]}
STRICT = ["-pedantic", "-Wall", "-Wextra", "-Werror"]


@pytest.fixture(scope="session")
def compile_plugin(tmp_path_factory):
    """Builds a library from source text, with every warning an error."""

    def build(source, *flags, suffix=".c"):
        path = tmp_path_factory.mktemp("plugin") / f"plugin{suffix}"
        path.write_text(source)
        library = path.with_suffix(".so")
        command = [*COMPILERS[suffix], *STRICT, "-shared", "-fPIC", f"-I{include_dir()}", *flags]
        subprocess.run([*command, path, "-o", library], check=True)
        return library

    return build


@pytest.fixture(scope="session")
def probe_source():
    return Path(__file__).with_name("probe.c").read_text()
