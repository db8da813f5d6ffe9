"""Runs the product checks that a query calls for, judging a product's variants together."""

from searchaudit.checks.interface import Ask, Result
from searchaudit.checks.registry import PRODUCT_CHECKS
from searchaudit.language.facts import Facts
from searchaudit.model.row import Verdict

# A variant is picked by these first: "red under 30" is about the red one, whatever it costs.
_PICKS_VARIANT = ("color", "size", "exclusion")


class Examiner:
    """The checks for one query."""

    def __init__(self, ask: Ask) -> None:
        self.ask = ask
        self._checks = [check for check in PRODUCT_CHECKS if check.applies(ask)]
        self._by_variant = [check for check in self._checks if check.by_variant]

    def examine(self, facts: Facts) -> tuple[dict[str, Verdict], dict[str, str]]:
        """Each check's verdict, and the reason for each failure."""
        ask = self.ask
        of_variant = self._best_variant(facts) if facts.product.variants else None
        verdicts: dict[str, Verdict] = {}
        why = {}
        for check in self._checks:
            if of_variant and check.by_variant:
                verdicts[check.name], reason = of_variant[check.name]
            else:
                verdicts[check.name], reason = check.judge(ask, facts, None)
            if reason:
                why[check.name] = reason
        return verdicts, why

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
