"""searchaudit.toml to settings."""

import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError

from searchaudit.inputs.source import Source
from searchaudit.model.errors import InputError, suggest
from searchaudit.model.settings import (
    EngineSettings,
    HttpEngineSettings,
    LocalEngineSettings,
    Settings,
)

Model = TypeVar("Model", bound=BaseModel)

_PATH_KEYS = ("corpus", "catalog", "queries", "labels", "baseline", "feedback", "history")
_NAMED_PATH = re.compile(r"([^=/\\]+)=(.+)")


def split_name(text: str) -> tuple[str, Path]:
    """The two parts of [NAME=]PATH."""
    named = _NAMED_PATH.fullmatch(text)
    return (named[1], Path(named[2])) if named and not Path(text).exists() else ("", Path(text))


def read_settings(path: Path) -> Settings:
    """Paths in the file are relative to the file."""
    try:
        is_blank = path.is_file() and not path.read_bytes().strip()
        table = (
            {}
            if is_blank
            else tomllib.loads("\n".join(Source(path).text.replace("\u00a0", " ").splitlines()))
        )
    except (tomllib.TOMLDecodeError, RecursionError, OSError) as error:
        raise InputError(
            f"The TOML is broken: {error}.",
            "Put text in straight quotation marks, and Windows paths in 'single' ones.",
            path,
        ) from error
    table = {_key(key): value for key, value in table.items()}
    engines = table.pop("engines", {})
    if not isinstance(engines, dict) or not all(isinstance(e, dict) for e in engines.values()):
        raise InputError(
            "`engines` must hold a table for each engine.",
            'Write [engines.NAME], or choose built-in ones with run = ["keyword"].',
            path,
        )
    if isinstance(named := table.get("snapshots"), dict):
        table["snapshots"] = [f"{name}={where}" for name, where in named.items()]
    settings = validated(Settings, table, path)
    changes: dict[str, Any] = {
        key: path.parent / value.expanduser()
        for key in _PATH_KEYS
        if (value := getattr(settings, key))
    }
    changes["snapshots"] = [
        f"{name}{'=' * bool(name)}{path.parent / where}"
        for name, where in map(split_name, settings.snapshots)
    ]
    changes["engines"] = {name: _engine(name, given, path) for name, given in engines.items()}
    if (path.parent / settings.model).is_dir():
        changes["model"] = str(path.parent / settings.model)
    return settings.model_copy(update=changes)


def _engine(name: str, given: dict[str, Any], path: Path) -> EngineSettings:
    given = {_key(key): value for key, value in given.items()}
    local_types = get_args(LocalEngineSettings.model_fields["type"].annotation)
    kind = str(given.get("type", name if name in local_types else "http")).strip().lower()
    if kind not in (*local_types, "http"):
        next_step = suggest(kind, (*local_types, "http")) + " For a platform, use `preset`."
        raise InputError(f"'{kind}' is not an engine type.", next_step, path, f"engines.{name}")
    if kind == "http":
        return validated(HttpEngineSettings, given | {"type": kind}, path, f"engines.{name}.")
    for key in {"model", "reranker"} & given.keys():
        if (path.parent / str(given[key])).is_dir():
            given[key] = str(path.parent / given[key])
    return validated(LocalEngineSettings, given | {"type": kind}, path, f"engines.{name}.")


def _key(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def validated(
    model: type[Model], table: dict[str, Any], path: Path | str, prefix: str = ""
) -> Model:
    try:
        return model.model_validate(_checked(model, table, path, prefix))
    except ValidationError as error:
        # The value is left out of the message: it may be a secret.
        first = error.errors()[0]
        place = prefix + ".".join(str(p) for p in first["loc"] if "[" not in str(p))
        raise InputError(f"{first['msg']}.", "See docs/settings.md.", path, place) from None


def _checked(
    model: type[BaseModel], table: dict[str, Any], path: Path | str, prefix: str
) -> dict[str, Any]:
    """Refuse unknown keys, whatever their case, and take a single value for a list of one."""
    fields = {info.alias or name: info.annotation for name, info in model.model_fields.items()}
    checked = {}
    for written, value in table.items():
        key = _key(written)
        if key not in fields:
            raise InputError(
                f"'{written}' is not a setting.", suggest(key, fields), path, prefix + written
            )
        is_list = get_origin(fields[key]) is list
        inner = get_args(fields[key])[0] if is_list else fields[key]
        items = value if is_list and isinstance(value, list) else [value]
        if isinstance(inner, type) and issubclass(inner, BaseModel):
            items = [
                _checked(inner, item, path, f"{prefix}{key}.") if isinstance(item, dict) else item
                for item in items
            ]
        checked[key] = items if is_list else items[0]
    return checked
