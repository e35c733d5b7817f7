"""Packages that only some calls need."""

from importlib import import_module
from typing import Any


def require(module: str, method: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise ImportError(f"{method} needs: pip install {module.partition('.')[0]}") from error
