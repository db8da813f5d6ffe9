"""Rows to findings, and findings that share a cause to one fix."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from searchaudit.checks.registry import CHECKS
from searchaudit.language.text import count_of, shorten
from searchaudit.model.identity import digest
from searchaudit.model.report import Annotation, FamilyResult, Finding, Fix
from searchaudit.model.row import Cause, Issue, Row
from searchaudit.probes.families import FAMILIES

# What the catalog shows explains missing and wrong products, not how a page is laid out.
_SELF_EXPLAINING = {
    "duplicates": "The index holds the product more than once.",
    "colorways": "Each colourway is indexed as its own product.",
    "non_products": "Category or content pages are indexed as products.",
    "slow": "The cause is on the server, and cannot be seen from here.",
    "unexpected_results": "The search falls back on other products without saying so.",
    "error": "The search did not answer.",
}
_NOT_KNOWN = "No cause could be established from the results and the catalog given."
_ERROR = ("Searches end in errors", "Give these searches to the engineer who runs the search.")
_TITLES = {
    "misspelling": "Misspelt searches fail",
    "synonym": "Shoppers say '{}'; the catalog does not",
    "sold_out": "What shoppers want is sold out",
    "not_stocked": "Unstocked requests get unrelated products",
    "missing_data": "Products have no usable {}",
    "unknown_word": "Shoppers use words that no product has",
    "padding": "Short result lists are padded with misfits",
}
_SEVERITIES = ("high", "medium", "low")


def finding_id(engine: str, check: str, row: Row) -> str:
    # The letter keeps a spreadsheet from reading an id such as 123e45 as a number.
    return "f" + digest([engine, check, row.case.key], 11)


def problem_and_action(check: str) -> tuple[str, str]:
    if check.startswith("probe:"):
        family = FAMILIES[check.removeprefix("probe:")]
        return family.label, family.action
    return _ERROR if check == "error" else (CHECKS[check].problem, CHECKS[check].action)


def findings_of(row: Row) -> list[Finding]:
    """Filler is only a note on its row, and demand for what is not stocked is listed apart."""
    if row.outcome in ("retired", "not_stocked"):
        return []
    issues = (
        [Issue("error", "high", f"ends in an error ({row.error})", 1.0)]
        if row.error
        else row.issues
    )
    return [_finding(row, issue) for issue in issues if issue.check != "filler"]


def _finding(row: Row, issue: Issue) -> Finding:
    cause = row.cause or Cause("", _NOT_KNOWN)
    if issue.check in _SELF_EXPLAINING:
        cause = Cause("", _SELF_EXPLAINING[issue.check])
    elif row.case.probe and (not row.cause or row.case.probe.plain):
        cause = Cause(
            "", f"{FAMILIES[row.family].label}: a generated search whose right outcome is known."
        )
    volume = f" ({count_of(row.volume, 'search')})" if row.volume else ""
    return Finding(
        id=finding_id(row.engine, issue.check, row),
        check=issue.check,
        query=row.query,
        severity=issue.severity,
        evidence=f"'{shorten(row.query)}'{volume} {issue.evidence}.",
        cause=cause.text,
        action=(not row.case.probe and cause.action) or problem_and_action(issue.check)[1],
        cause_code=cause.code,
        query_id=row.id,
        source=row.source,
        impact=round((1 if row.volume is None else row.volume) * issue.weight, 4),
        volume=row.volume,
        subject=cause.subject,
    )


def ranked_findings(rows: Iterable[Row]) -> list[Finding]:
    """Real searches before probes, then by how many searches and slots are spoilt."""
    return sorted(
        (finding for row in rows for finding in findings_of(row)),
        key=lambda f: (
            f.source == "probe",
            -f.impact,
            _SEVERITIES.index(f.severity),
            f.query,
            f.check,
        ),
    )


def fix_list(
    findings: Sequence[Finding],
    families: Mapping[str, FamilyResult],
    annotations: Mapping[str, Annotation],
) -> list[Fix]:
    """`findings` are ranked already, so each fix's example is its worst."""
    groups: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        if not (finding.id in annotations and annotations[finding.id].ignored):
            groups[finding.source, _title(finding, families)].append(finding)
    fixes = []
    for (_, title), members in groups.items():
        worst: dict[str, Finding] = {}
        for finding in members:
            worst.setdefault(finding.query_id, finding)
        first = members[0]
        volumes = [f.volume for f in worst.values() if f.volume is not None]
        fixes.append(
            Fix(
                title=title,
                example=f"{first.evidence} {first.cause}" if first.cause_code else first.evidence,
                action=first.action,
                source=first.source,
                queries=len(worst),
                volume=sum(volumes) if volumes else None,
                impact=round(sum(finding.impact for finding in worst.values()), 4),
                findings=tuple(finding.id for finding in members),
            )
        )
    return sorted(fixes, key=lambda fix: (fix.source == "probe", -fix.impact, fix.title))


def _title(finding: Finding, families: Mapping[str, FamilyResult]) -> str:
    if result := families.get(
        finding.check.removeprefix("probe:") if finding.check.startswith("probe:") else ""
    ):
        return f"{result.label}: {result.passed} of {result.passed + result.failed} work"
    if (finding.check, finding.cause_code) == ("zero_results", "never_fetched"):
        return "Searches find nothing, though you stock it"
    if finding.cause_code in _TITLES:
        return _TITLES[finding.cause_code].format(finding.subject)
    return problem_and_action(finding.check)[0]
