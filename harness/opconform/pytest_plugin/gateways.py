"""The gateways through which xdist starts workers, here or on other machines."""

from contextlib import ExitStack, chdir
from tempfile import TemporaryDirectory
from typing import Any

import pytest


def gateways_of(config: pytest.Config) -> list[str]:
    """One for each worker that xdist is about to start."""
    if config.getoption("dist", "no") == "no" or not config.getoption("tx"):
        return []
    from xdist.workermanage import parse_tx_spec_config

    return parse_tx_spec_config(config)


class PathsAsGiven:
    """Lets `specs` and `--backend kernels.py` mean the files in each gateway's own folder.

    xdist refuses an argument that names a file here, unless it copies that file. It looks between these two
    hooks, so in between, "here" is an empty folder.
    """

    def __init__(self) -> None:
        self._away = ExitStack()

    @pytest.hookimpl(optionalhook=True, trylast=True)
    def pytest_xdist_newgateway(self, gateway: Any) -> None:
        if gateway.spec.chdir:
            self._away.enter_context(chdir(self._away.enter_context(TemporaryDirectory())))

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_configure_node(self) -> None:
        self._away.close()
