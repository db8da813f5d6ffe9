"""Whether each probe gave the outcome that the catalog says it should."""

from collections.abc import Sequence

from msgspec import structs

from searchaudit.audit.causes import Diagnosis
from searchaudit.audit.context import Context
from searchaudit.audit.scoring import with_outcome
from searchaudit.checks.interface import Search
from searchaudit.language.text import count_of, shorten
from searchaudit.model.query import Probe
from searchaudit.model.row import Issue, Row, Severity
from searchaudit.probes.families import FAMILIES, OWN_PRODUCT

_SAME_RESULTS = 0.5


def overlap(first: Row, second: Row) -> float:
    """The share of the longer page that both show, in any order."""
    ours, theirs = ({hit.key for hit in row.hits} for row in (first, second))
    return len(ours & theirs) / max(len(ours), len(theirs)) if ours or theirs else 1.0


def _failed(row: Row, evidence: str) -> Row:
    # Many shops have no wish to be searched by their internal ids.
    severity: Severity = "low" if row.family == "product_id" else "medium"
    issue = Issue(f"probe:{row.family}", severity, evidence, 1.0 if severity == "medium" else 0.1)
    return with_outcome(structs.replace(row, issues=(issue,)), "failed")


def _without_issues(row: Row, passed: bool | None) -> Row:
    return with_outcome(structs.replace(row, issues=()), "clean" if passed else "undecided")


def settle_probe(row: Row, search: Search, diagnosis: Diagnosis, context: Context) -> Row:
    probe = row.case.probe
    if not probe:
        return row
    if _is_retired(probe, row, context):
        return with_outcome(structs.replace(row, issues=(), cause=None), "retired")
    if row.status in ("error", "redirect"):
        return row
    if probe.family in OWN_PRODUCT:
        return _own_product(row, probe, search, context)
    if row.outcome in ("clean", "undecided"):
        return _without_issues(row, row.outcome == "clean")
    if row.hits and not row.case.expect_empty:
        # The catalog may have changed since the probe was written: filler is then no failure.
        supply = diagnosis.supply(context.examiner(row.case))
        leading = next((slot for slot, hit in enumerate(row.hits) if hit.fails), len(row.hits))
        if supply and 0 < len(supply.fitting) <= leading:
            return _without_issues(row, True)
    return _failed(row, row.issues[0].evidence)


def _is_retired(probe: Probe, row: Row, context: Context) -> bool:
    if not context.lookup:
        return False
    if row.case.expect_empty:
        return bool(context.lookup.containing([[row.query]], 1))
    listed = context.catalog.by_id.get(probe.product)
    return bool(probe.product) and (
        not listed or listed.available is False or listed.price != probe.price
    )


def _own_product(row: Row, probe: Probe, search: Search, context: Context) -> Row:
    """The product must be on the page, unless others that match as fully leave it no room."""
    terms = context.facts.vocabulary.lexicon.terms(row.query)
    matches = [all(map(facts.mentions, terms)) for facts in search.facts]
    own = [hit.key == probe.product for hit in row.hits]
    found = any(own) or (probe.family == "title" and len(matches) == context.k and all(matches))
    rank = next(
        (slot for slot, pair in enumerate(zip(own, matches, strict=True), 1) if any(pair)), 0
    )
    # Near misses below the product are no fault in a search for it, so only stock is judged.
    hits = tuple(
        structs.replace(
            h,
            verdicts={"stock": h.verdicts["stock"]},
            why={c: r for c, r in (h.why or {}).items() if c == "stock"} or None,
        )
        for h in row.hits
    )
    judged = ("off_topic_rate", "inferred_relaxation_rate", "price_violation_rate", "_compliance")
    tallies = {name: tally for name, tally in row.tallies.items() if not name.endswith(judged)}
    tallies["findability_mrr"] = (1 / rank if found else 0, 1, 0)
    row = structs.replace(row, hits=hits, tallies=tallies, cause=None)
    if found:
        return _without_issues(row, True)
    listed = context.catalog.by_id.get(probe.product)
    wanted = (
        "that product" if probe.family == "title" or not listed else f"'{shorten(listed.title)}'"
    )
    return _failed(
        row,
        f"shows other products but not {wanted}"
        if hits
        else f"finds nothing, though you sell {wanted}",
    )


def settle_variants(rows: Sequence[Row]) -> list[Row]:
    """Judge each consistency probe against its plain form."""
    by_key = {row.case.key: row for row in rows}
    return [
        _against_plain(row, by_key.get(probe.plain_key))
        if (probe := row.case.probe) and FAMILIES[probe.family].group == "consistency"
        else row
        for row in rows
    ]


def _against_plain(row: Row, plain: Row | None) -> Row:
    if row.outcome == "retired" or row.status in ("error", "redirect"):
        return row
    if not plain or not plain.hits:
        return _without_issues(row, None)
    if overlap(row, plain) >= _SAME_RESULTS:
        return _without_issues(row, True)
    good, plain_good = (sum(not hit.fails for hit in each.hits) for each in (row, plain))
    if row.outcome == "clean" and good >= plain_good * _SAME_RESULTS:
        return row
    # Other results are no fault where the plain form is itself failing or cannot be judged.
    if row.hits and (plain.outcome != "clean" or row.outcome == "undecided"):
        return _without_issues(row, None)
    found = (
        row.issues[0].evidence if row.issues else f"finds only {count_of(good, 'fitting product')}"
    )
    return _failed(
        row, f"{found}, while '{plain.query}' finds {count_of(plain_good, 'fitting product')}"
    )
