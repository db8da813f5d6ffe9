"""TREC qrels and runs."""

import io
import math
from collections.abc import Iterator
from itertools import islice

from searchaudit.inputs.source import Source
from searchaudit.model.errors import InputError


def _first_lines(source: Source) -> list[list[str]]:
    lines = (line.split() for line in source.text[:20_000].splitlines()[:50])
    return list(islice((fields for fields in lines if fields and fields[0][0] != "#"), 3))


def looks_like_qrels(source: Source) -> bool:
    first = _first_lines(source)[:1]
    return any(len(f) == 4 and f[1].lstrip("Qq").isdigit() and "," not in f[3] for f in first)


def looks_like_run(source: Source) -> bool:
    first = _first_lines(source)[:1]
    return any(len(f) >= 5 and f[1].lstrip("Qq").isdigit() and f[3].isdigit() for f in first)


def _lines(source: Source) -> Iterator[tuple[int, list[str]]]:
    return enumerate(map(str.split, io.StringIO(source.text, newline=None)), 1)


def _bad_line(source: Source, number: int, shape: str) -> InputError:
    return InputError(
        f"This line is not '{shape}'.", "Mend or remove it.", source.path, f"line {number}"
    )


def read_qrels(source: Source) -> dict[str, dict[str, float]]:
    labels: dict[str, dict[str, float]] = {}
    for number, fields in _lines(source):
        if fields and fields[0][0] != "#":
            try:
                query, _, product, text = fields
                if not math.isfinite(grade := float(text)):
                    raise ValueError(text)
            except ValueError:
                raise _bad_line(source, number, "query 0 product grade") from None
            labels.setdefault(query, {})[product] = grade
    return labels


def read_run(source: Source) -> dict[str, list[str]]:
    """Each query's ranking as trec_eval orders it: by score, then by id, both descending."""
    scored: dict[str, list[tuple[float, str]]] = {}
    current = ""
    results: list[tuple[float, str]] = []
    for number, fields in _lines(source):
        if not fields or fields[0][0] == "#":
            continue
        if fields[0] != current:
            current = fields[0]
            results = scored.setdefault(current, [])
        try:
            if math.isnan(score := float(fields[4])):
                raise ValueError(score)
        except (ValueError, IndexError):
            raise _bad_line(source, number, "query Q0 product rank score name") from None
        results.append((score, fields[2]))
    return {query: [p for _, p in sorted(pairs, reverse=True)] for query, pairs in scored.items()}
