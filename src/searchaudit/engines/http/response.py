"""A search API's JSON to products and signals, by JMESPath or by the usual names."""

import re
from typing import Any, NamedTuple

import jmespath
from jmespath.exceptions import JMESPathError

from searchaudit.engines.interface import SearchFailure
from searchaudit.inputs.columns import checked_mapping, name_key
from searchaudit.inputs.product_records import ProductReader
from searchaudit.inputs.snapshots import error_text, relaxed_names
from searchaudit.inputs.values import json_id, json_number
from searchaudit.model.errors import InputError
from searchaudit.model.product import Product
from searchaudit.model.settings import HttpEngineSettings

_LISTS = (
    "products",
    "hits",
    "results",
    "items",
    "docs",
    "documents",
    "nodes",
    "edges",
    "records",
    "data",
)
_NOT_RESULTS = re.compile(
    r"facet|filter|suggest|recommend|related|categor|collection|aggreg|banner|trending"
)
_USUAL = {
    "total": ("total", "totalcount", "totalresults", "totalhits", "nbhits", "numfound", "found"),
    "backend": ("backend",),
    "relaxed": ("relaxed",),
    "redirect": ("redirect", "redirecturl"),
    "error": ("error", "errors"),
}
_MARKED = re.compile(r"<em>(.*?)</em>")
_DEEPEST = 5


class Page(NamedTuple):
    products: list[Product]
    total: int | None
    backend: str
    relaxed: tuple[str, ...]
    redirect: str
    cursor: str


def find_hits(document: Any) -> str | None:
    """The JMESPath of the list of products in an answer: the shallowest under a usual name."""
    level: list[tuple[str, str, Any]] = [("", "products", document)]
    reader = ProductReader()
    found = []
    for depth in range(_DEEPEST):
        below = []
        for path, name, value in level:
            if isinstance(value, dict):
                for key, inner in value.items():
                    step = (
                        key
                        if key.isidentifier() and key.isascii()
                        else '"' + key.replace('"', '\\"') + '"'
                    )
                    if not _NOT_RESULTS.search(key.lower()):
                        below.append((f"{path}.{step}".lstrip("."), name_key(key), inner))
            elif isinstance(value, list):
                first = value[0] if value else None
                if isinstance(first, dict) and "hits" in first:  # a batch of one search
                    below.append((f"{path}[0]", name, first))
                    continue
                titled = isinstance(first, dict) and bool(reader.read(first).title)
                if titled or name in _LISTS:
                    rank = _LISTS.index(name) if name in _LISTS else len(_LISTS)
                    found.append((name not in _LISTS, depth, not titled, rank, path or "@"))
        level = below
    return min(found)[-1] if found else None


class ResponseMapping:
    """Raises SearchFailure for errors that arrive with HTTP 200, and for answers it cannot map."""

    def __init__(self, settings: HttpEngineSettings) -> None:
        self._fields = checked_mapping(settings.fields)
        signals = ("hits", "record", "total", "backend", "relaxed", "redirect", "error", "cursor")
        written = {name: text for name in signals if (text := getattr(settings, name))}
        written |= {f"fields.{field}": text for field, text in self._fields.items()}
        self._found_hits: str | None = None
        self._paths = {}
        for name, text in written.items():
            try:
                self._paths[name] = jmespath.compile(text)
            except JMESPathError as error:
                raise InputError(
                    f"`{name}` is not valid JMESPath: {text}",
                    "Quote keys that hold dashes or dots.",
                ) from error
        mapped = {field: f"mapped {field}" for field in self._fields}
        self._reader = ProductReader(mapped, settings.price_unit, settings.currency)

    def worked_out(self) -> dict[str, Any]:
        """The settings that pin down what was recognised in the last answer."""
        return {"hits": self._found_hits} if self._found_hits else {}

    def _get(self, name: str, document: Any) -> Any:
        if name in self._paths:
            try:
                return self._paths[name].search(document)
            except JMESPathError as error:
                raise _unmapped(
                    f"`{name}` does not fit the answer ({type(error).__name__})", document
                ) from error
        if not isinstance(document, dict):
            return None
        places = (document, document.get("meta"), document.get("pagination"))
        values = {
            name_key(k): v
            for place in reversed(places)
            if isinstance(place, dict)
            for k, v in place.items()
        }
        return next((values[key] for key in _USUAL.get(name, ()) if key in values), None)

    def read(self, document: Any, total_in_header: str = "") -> Page:
        if error := error_text(self._get("error", document)):
            raise SearchFailure(f"the search reported an error: {error}")
        redirect = self._get("redirect", document)
        redirect = json_id(redirect.get("url") if isinstance(redirect, dict) else redirect)
        total = json_number(total_in_header or self._get("total", document))
        products = [] if redirect else self._products(document, total)
        relaxed = self._get("relaxed", document)
        if isinstance(relaxed, str) and "<em>" in relaxed:
            relaxed = _MARKED.findall(relaxed)
        return Page(
            products,
            None if total is None else int(total),
            json_id(self._get("backend", document)),
            relaxed_names(relaxed),
            redirect,
            json_id(self._get("cursor", document)),
        )

    def _products(self, document: Any, total: float | None) -> list[Product]:
        path = self._paths["hits"].expression if "hits" in self._paths else find_hits(document)
        hits = (
            self._get("hits", document)
            if "hits" in self._paths
            else path and jmespath.search(path, document)
        )
        if hits is None and (total == 0 or (isinstance(document, dict) and path in document)):
            return []
        if not isinstance(hits, list):
            raise _unmapped(f"`hits` ({path or 'not set'}) matches no list in the answer", document)
        if not hits and "[" in str(path):
            # A projection with a wrong key gives an empty list rather than nothing.
            other = find_hits(document)
            if (
                other
                and "?" not in str(path)
                and str(path).startswith(other)
                and jmespath.search(other, document)
            ):
                raise _unmapped(f"`hits` ({path}) matches nothing inside the results", document)
        self._found_hits = path
        products = [self._product(hit) for hit in hits]
        for field in {"id", "title"} & self._fields.keys():
            if products and not any(getattr(product, field) for product in products):
                raise _unmapped(f"`fields.{field}` matches nothing in the results", hits[0])
        if products and not any(p.title or p.id or p.sku or p.url for p in products):
            raise _unmapped("the results have no title or id under the usual names", hits[0])
        return products

    def _product(self, hit: Any) -> Product:
        if not isinstance(hit, dict):
            return self._reader.read({"id": hit})
        record = self._get("record", hit) if "record" in self._paths else hit
        mapped = {f"mapped {field}": self._get(f"fields.{field}", hit) for field in self._fields}
        return self._reader.read((record if isinstance(record, dict) else {}) | mapped)


def _unmapped(problem: str, document: Any) -> SearchFailure:
    keys = ", ".join(list(document)[:12]) if isinstance(document, dict) else "none"
    guess = find_hits(document) if problem.startswith("`hits`") else None
    next_step = (
        f'Try hits = "{guess}".' if guess else "Mend `hits` or `fields` in the engine's settings."
    )
    return SearchFailure(
        f"the mapping failed: {problem}; the keys there are: {keys[:200]}", next_step
    )
