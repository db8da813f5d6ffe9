"""A preset is a data file of HTTP settings, which a user's own settings override."""

import tomllib
from importlib.resources import files
from typing import Any

from searchaudit.model.errors import InputError, suggest
from searchaudit.model.settings import HttpEngineSettings

_FOLDER = files("searchaudit.engines.http").joinpath("presets")


def preset_names() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in _FOLDER.iterdir())


def with_preset(settings: HttpEngineSettings) -> HttpEngineSettings:
    """Tables such as `params` and `body` are merged key by key; other values are replaced."""
    if not settings.preset:
        return settings
    name = settings.preset.strip().lower().replace("_", "-")
    if name not in preset_names():
        raise InputError(f"There is no preset '{settings.preset}'.", suggest(name, preset_names()))
    merged: dict[str, Any] = tomllib.loads(_FOLDER.joinpath(f"{name}.toml").read_text("utf-8"))
    required = merged.pop("requires")
    for key, value in settings.model_dump(exclude_unset=True).items():
        both_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merged[key] | value if both_tables else value
    if missing := [key for key in required if not merged.get(key)]:
        raise InputError(
            f"The {name} preset needs {' and '.join(f'`{key}`' for key in missing)}.",
            "Add it to the engine's settings; docs/engines.md has an example.",
        )
    return HttpEngineSettings.model_validate(merged)
