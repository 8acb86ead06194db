"""Finds the data files of models/, in a checkout, a wheel or a zipped egg."""

from importlib import resources
from pathlib import Path

from topkcrawler.errors import InputError


def read_model(name: str, folder: Path | None = None) -> bytes:
    """The file of that name in the user's folder (TOPK_MODELS) if it is there, else the shipped one."""
    if folder is not None:
        if not folder.is_dir():
            raise InputError(f"The models folder {folder} does not exist. Check TOPK_MODELS.")
        if (folder / name).is_file():
            return (folder / name).read_bytes()
    return resources.files("topkcrawler.models").joinpath(name).read_bytes()
