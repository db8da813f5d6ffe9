"""Runs the product checks that a query calls for, judging a product's variants together."""

from collections.abc import Hashable, Sequence
from functools import lru_cache

from searchaudit.checks.interface import Ask, Result
from searchaudit.checks.registry import PRODUCT_CHECKS
from searchaudit.language.facts import Facts
from searchaudit.model.row import Verdict

# A variant is picked by these first: "red under 30" is about the red one, whatever it costs.
_PICKS_VARIANT = ("color", "size", "exclusion")

Known = dict[tuple[str, Hashable], dict[Facts, Result]]
Examined = tuple[dict[str, Verdict], dict[str, str]]
"""Each check's verdict, and the reason for each failure."""


@lru_cache(maxsize=1 << 15)
def _as_dicts(names: tuple[str, ...], results: tuple[Result, ...]) -> Examined:
    verdicts: dict[str, Verdict] = {}
    why = {}
    for name, (verdict, reason) in zip(names, results, strict=True):
        verdicts[name] = verdict
        if reason:
            why[name] = reason
    return verdicts, why


class Examiner:
    """The checks for one query. `known` carries results over from one query to the next."""

    def __init__(self, ask: Ask, known: Known) -> None:
        self.ask = ask
        checks = [check for check in PRODUCT_CHECKS if check.applies(ask)]
        self._checks = [
            (
                check,
                known.setdefault((check.name, check.shared_by(ask)), {})
                if check.shared_by
                else None,
            )
            for check in checks
        ]
        self._names = tuple(check.name for check in checks)
        self._by_variant = [check for check in checks if check.by_variant]

    def examine(self, facts: Facts) -> Examined:
        return self.examine_all([facts])[0]

    def examine_all(self, products: Sequence[Facts]) -> list[Examined]:
        """Products with the same results share one pair of dicts, so neither may be changed."""
        ask = self.ask
        columns = []
        for check, known in self._checks:
            judge = check.judge
            if known is None:
                columns.append([judge(ask, facts, None) for facts in products])
            else:
                columns.append(
                    [known.get(f) or known.setdefault(f, judge(ask, f, None)) for f in products]
                )
        for place, facts in enumerate(products):
            if facts.product.variants:
                best = self._best_variant(facts)
                for (check, _), column in zip(self._checks, columns, strict=True):
                    column[place] = best.get(check.name, column[place])
        return [_as_dicts(self._names, results) for results in zip(*columns, strict=True)]

    def _best_variant(self, facts: Facts) -> dict[str, Result]:
        best: dict[str, Result] = {}
        least: tuple[int, ...] = ()
        for variant in facts.product.variants:
            results = {
                check.name: check.judge(self.ask, facts, variant) for check in self._by_variant
            }
            failed = [name for name, (verdict, _) in results.items() if verdict == "fail"]
            unknown = sum(verdict == "unknown" for verdict, _ in results.values())
            faults = (sum(name in _PICKS_VARIANT for name in failed), len(failed), unknown)
            if not least or faults < least:
                best, least = results, faults
            if not any(faults):
                break
        return best
