"""A row's outcome and metrics, from its hits alone, so that ratings can be applied again later."""

from collections.abc import Sequence
from math import log2

from msgspec import structs

from searchaudit.checks.registry import PRODUCT_CHECKS, SEARCH_CHECKS
from searchaudit.language.text import shorten
from searchaudit.metrics.ranking import MEASURES, Ranking
from searchaudit.model.row import Hit, Issue, Outcome, Row, Tally

TOP = 3
_DECISIVE = frozenset(check.name for check in SEARCH_CHECKS if check.decisive)
_FAILING = {check.name: check.failing for check in PRODUCT_CHECKS}
_FAILURE_RATES = {
    "topic": "off_topic_rate",
    "stock": "out_of_stock_rate",
    "price": "price_violation_rate",
}
_SLOT_WEIGHTS = [1 / log2(slot + 2) for slot in range(1000)]


def scored(row: Row, k: int, relevant_grade: float) -> Row:
    labels = row.case.labels(relevant_grade)
    hits = (
        tuple(_rated(hit, row, labels, relevant_grade) for hit in row.hits) if labels else row.hits
    )
    failing = [slot for slot, hit in enumerate(hits) if hit.why]
    issues = [
        issue for issue in row.issues if issue.check not in _FAILING and issue.check != "filler"
    ]
    prominent = _prominent(hits, failing) if not row.case.expect_empty else []
    if prominent:
        issues[:0] = _product_issues(hits, failing, prominent)
    elif failing and not row.case.expect_empty:
        evidence = (
            f"fills {len(failing)} slots below its fitting products with ones that do not fit"
        )
        issues.append(Issue("filler", "low", evidence, 0.0))
    tallies = row.tallies | _search_tallies(row, k) | _product_tallies(row, hits)
    if labels and row.status in ("ok", "zero"):
        tallies |= _label_tallies(hits, labels, k, relevant_grade)
    elif labels:
        tallies |= {f"{name}@{k}": (0, 0, 1) for name in MEASURES}
    outcome = _outcome(row, hits, bool(prominent))
    return with_outcome(
        structs.replace(row, hits=hits, issues=tuple(issues), tallies=tallies), outcome
    )


def with_outcome(row: Row, outcome: Outcome) -> Row:
    """The row with its headline tally, and its metrics, in line with the outcome."""
    name = "probe_pass_rate" if row.case.probe else "clean_search_rate"
    tallies = {metric: tally for metric, tally in row.tallies.items() if metric != name}
    if outcome in ("clean", "failed", "undecided"):
        decided = outcome != "undecided"
        tallies[name] = (int(outcome == "clean"), int(decided), int(not decided))
    elif outcome == "retired":
        tallies = {"error_rate": tallies["error_rate"]}
    metrics = {metric: met / decided for metric, (met, decided, _) in tallies.items() if decided}
    return structs.replace(row, outcome=outcome, tallies=tallies, metrics=metrics)


def _rated(hit: Hit, row: Row, labels: dict[str, float], relevant_grade: float) -> Hit:
    """The hit with its label. A person's rating also overrules the topic judge."""
    if hit.key not in labels:
        return hit
    if hit.key not in row.case.ratings:
        return structs.replace(hit, grade=labels[hit.key])
    is_relevant = labels[hit.key] >= relevant_grade
    why = {check: reason for check, reason in (hit.why or {}).items() if check != "topic"}
    return structs.replace(
        hit,
        grade=labels[hit.key],
        verdicts=hit.verdicts | {"topic": "pass" if is_relevant else "fail"},
        why=(why if is_relevant else why | {"topic": "was rated not relevant"}) or None,
    )


def _prominent(hits: Sequence[Hit], failing: list[int]) -> list[int]:
    """The failing slots that spoil the search: in the top 3, or above a product that fits."""
    if not failing:
        return []
    below = (slot for slot in range(len(hits) - 1, failing[0], -1) if not hits[slot].why)
    last_fitting = next((slot for slot in below if hits[slot].fits and not hits[slot].duplicate), 0)
    return [slot for slot in failing if slot < max(TOP, last_fitting)]


def _product_issues(hits: Sequence[Hit], failing: list[int], prominent: list[int]) -> list[Issue]:
    slots_of: dict[str, list[int]] = {}
    for slot in failing:
        for check in hits[slot].why or ():
            slots_of.setdefault(check, []).append(slot)
    if "topic" in slots_of and slots_of["topic"] == slots_of.get("brand"):
        first = hits[slots_of["topic"][0]]
        if first.why and first.why["topic"].startswith("does not mention"):
            del slots_of["topic"]  # a search for a brand alone: one problem, not two
    page = sum(_SLOT_WEIGHTS[: len(hits)])
    issues = []
    for check, slots in slots_of.items():
        if slots[0] <= prominent[-1]:
            hit = hits[slots[0]]
            evidence = (
                f"shows {len(slots)} of {len(hits)} products {_FAILING[check]}: "
                f"#{slots[0] + 1} '{shorten(hit.title)}' {(hit.why or {})[check]}"
            )
            weight = sum(_SLOT_WEIGHTS[slot] for slot in slots) / page
            issues.append(
                Issue(check, "high" if slots[0] < TOP else "medium", evidence, round(weight, 4))
            )
    return sorted(issues, key=lambda issue: -issue.weight)


def _outcome(row: Row, hits: Sequence[Hit], is_spoilt: bool) -> Outcome:
    if row.status in ("error", "redirect"):
        return "undecided"
    must_have = row.case.must_have
    if row.outcome == "not_stocked":
        return row.outcome
    if must_have and set(must_have) <= set(row.retired) and (is_spoilt or not hits):
        return "retired"
    if is_spoilt or any(issue.check in _DECISIVE for issue in row.issues):
        return "failed"
    # Being in stock says nothing about whether a product is what was asked for.
    is_decided = any(
        verdict != "unknown"
        for hit in hits
        for check, verdict in hit.verdicts.items()
        if check != "stock"
    )
    return "clean" if is_decided or must_have or row.case.expect_empty else "undecided"


def _search_tallies(row: Row, k: int) -> dict[str, Tally]:
    failed = row.status == "error"
    tallies: dict[str, Tally] = {"error_rate": (int(failed), 1, 0)}
    tallies["relaxation_rate"] = (0, 0, 1) if failed else (int(bool(row.relaxed)), 1, 0)
    if not row.case.expect_empty:
        tallies["zero_result_rate"] = (0, 0, 1) if failed else (int(row.status == "zero"), 1, 0)
    if row.hits:
        tallies["page_fill"] = (len(row.hits), k, 0)
    return tallies


def _product_tallies(row: Row, hits: Sequence[Hit]) -> dict[str, Tally]:
    if not hits:
        return {}
    tallies: dict[str, Tally] = {"duplicate_rate": (sum([h.duplicate for h in hits]), len(hits), 0)}
    asked = []
    of_hits = [hit.verdicts for hit in hits]
    for check in _FAILING:
        if check not in hits[0].verdicts and not (check == "topic" and row.case.ratings):
            continue
        verdicts = [own.get(check, "unknown") for own in of_hits]
        passed, failed = verdicts.count("pass"), verdicts.count("fail")
        rest = (passed + failed, len(hits) - passed - failed)
        if name := _FAILURE_RATES.get(check):
            tallies[name] = (failed, *rest)
        if check != "topic" and (check != "stock" or row.constraints.available):
            tallies[f"{check}_compliance"] = (passed, *rest)
            asked.append(verdicts)
    if asked:
        products = list(zip(*asked, strict=True))
        failed = sum(["fail" in verdicts for verdicts in products])
        passed = products.count(("pass",) * len(asked))
        tallies["constraint_compliance"] = (passed, passed + failed, len(hits) - passed - failed)
    return tallies


def _label_tallies(
    hits: Sequence[Hit], labels: dict[str, float], k: int, relevant_grade: float
) -> dict[str, Tally]:
    ranking = Ranking([hit.key for hit in hits], labels, relevant_grade)
    values = {name: measure(ranking, k) for name, measure in MEASURES.items()}
    unlabelled = {hit.key: hit for hit in hits if hit.key not in labels}
    phantoms = sum(hit.fits for hit in unlabelled.values())
    credited = ranking.relevant_count + phantoms
    values["soft_recall"] = (len(ranking.relevant_ranks) + phantoms) / credited if credited else 0.0
    tallies: dict[str, Tally] = {
        f"{name}@{k}": (0, 0, 1) if value is None else (value, 1, 0)
        for name, value in values.items()
    }
    return tallies | {"phantom_miss_rate": (phantoms, len(unlabelled), 0)}
