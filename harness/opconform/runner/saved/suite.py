"""Finds the saved cases in a folder, which are a regression suite. Importing this is cheap."""

import zipfile
from pathlib import Path


def is_saved_case(path: Path) -> bool:
    """Other .npz files may lie beside them. One that is damaged counts, so that it is not passed over."""
    if path.suffix != ".npz" or not path.is_file():
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return "case.npy" in archive.namelist()
    except zipfile.BadZipFile, OSError, ValueError, NotImplementedError:
        return True


def saved_cases_in(folder: Path) -> list[Path]:
    return sorted(filter(is_saved_case, folder.rglob("*.npz")))
