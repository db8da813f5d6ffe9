"""Every engine's snapshots to one report. A pure function of what it is handed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from msgspec import structs

from searchaudit.audit import caveats
from searchaudit.audit.comparison import compare_rows, compare_runs, with_finding_states
from searchaudit.audit.context import Context
from searchaudit.audit.joining import POOR_JOIN, Join
from searchaudit.audit.judging import Answers, Judge
from searchaudit.audit.pairing import pair_rows, pair_runs
from searchaudit.audit.summary import summarise
from searchaudit.model.corpus import LabelSource
from searchaudit.model.identity import digest
from searchaudit.model.observer import Observer
from searchaudit.model.query import Query
from searchaudit.model.report import REPORT_FORMAT, Annotation, Audit, Report
from searchaudit.model.row import Row
from searchaudit.model.snapshot import EngineInfo
from searchaudit.version import VERSION


@dataclass(frozen=True)
class Evidence:
    """What was gathered. `traffic_share` is the share of all search volume that was tested."""

    engines: Mapping[str, tuple[EngineInfo, Answers]]
    queries: Sequence[Query]
    created_at: str = ""
    shop: str = ""
    label_source: LabelSource = "none"
    traffic_share: float | None = None
    warnings: Sequence[str] = ()
    annotations: Mapping[str, Annotation] = field(default_factory=dict)


def build_audit(evidence: Evidence, context: Context, observer: Observer) -> Audit:
    judge_name = "model" if context.encoder else "rules"
    rows: dict[str, list[Row]] = {}
    joins: dict[str, Join] = {}
    engines = {}
    warnings = list(evidence.warnings)
    for name, (info, answers) in evidence.engines.items():
        with observer.progress(f"Joining {name} to the catalog"):
            judge = Judge(name, info, answers, context)
        rows[name], joins[name] = judge.rows(observer), judge.join
        snapshots = [snapshot for _, snapshot in answers]
        with observer.progress(f"Scoring {name}"):
            engines[name] = summarise(
                info, rows[name], snapshots, evidence.annotations, judge_name, context.seed
            )
        warnings += caveats.dead_channels(name, snapshots)
    products = list(context.catalog.by_id.values())
    warnings += caveats.judged_warnings(engines, context.k)
    warnings += caveats.join_warnings(joins if products else {})
    warnings += caveats.label_warnings(evidence.queries, evidence.label_source, context, joins)
    warnings += caveats.size_warnings(engines, len(products), context.k)

    def same_catalog(first: str, second: str) -> bool:
        if not products or (engines[first].info.reference and engines[second].info.reference):
            return True
        shares = [joins[name].joined_share >= POOR_JOIN for name in (first, second)]
        has_reference = engines[first].info.reference or engines[second].info.reference
        return all(shares) and context.full_catalog if has_reference else shares[0] == shares[1]

    with observer.progress("Comparing engines"):
        comparisons = tuple(
            compare_rows(
                a,
                b,
                pair_rows(rows[a], rows[b]),
                context.k,
                context.seed,
                False,
                same_catalog(a, b),
            )
            for a, b in combinations(engines, 2)
        )
        fingerprint = _fingerprint(evidence, context, judge_name)
    report = Report(
        format=REPORT_FORMAT,
        created_at=evidence.created_at,
        shop=evidence.shop,
        k=context.k,
        judge=judge_name,
        relevant_grade=context.relevant_grade,
        label_source=evidence.label_source,
        traffic_share=evidence.traffic_share,
        fingerprint=fingerprint,
        warnings=tuple(dict.fromkeys(warnings)),
        catalog=caveats.catalog_health(products, context.full_catalog) if products else None,
        engines=engines,
        comparisons=comparisons,
        annotations=dict(sorted(evidence.annotations.items())),
    )
    return Audit(report, tuple(row for own in rows.values() for row in own))


def _fingerprint(evidence: Evidence, context: Context, judge: str) -> dict[str, object]:
    queries = sorted(evidence.queries, key=lambda query: query.key)
    labels = [
        (query.key, found) for query in queries if (found := query.labels(context.relevant_grade))
    ]
    products = [product for _, product in sorted(context.catalog.by_id.items())]
    snapshots = {}
    for name, (_, answers) in evidence.engines.items():
        # Popular products recur, so each is hashed once.
        hits = {id(hit): hit for _, snapshot in answers for hit in snapshot.results}
        hashes = {key: digest(hit) for key, hit in hits.items()}
        ordered = (snapshot for _, snapshot in sorted(answers, key=lambda answer: answer[0].key))
        snapshots[name] = digest(
            [
                (
                    structs.replace(s.without_times(), results=()),
                    [hashes[id(hit)] for hit in s.results],
                )
                for s in ordered
            ]
        )
    return {
        "version": VERSION,
        "k": context.k,
        "seed": context.seed,
        "judge": judge,
        "model": context.encoder.name if context.encoder else None,
        "relevant_grade": context.relevant_grade,
        "slow_ms": context.slow_ms,
        "words": context.facts.vocabulary.lexicon.digest,
        "queries": digest(
            [structs.replace(q, id="", relevant=(), grades={}, ratings={}) for q in queries]
        ),
        "labels": digest(labels) if labels else None,
        "catalog": digest([products, context.full_catalog]) if products else None,
        "engines": {
            name: {"type": info.type, **info.settings}
            for name, (info, _) in evidence.engines.items()
        },
        "snapshots": snapshots,
    }


def with_baseline(audit: Audit, baseline: Audit, named: Mapping[str, str]) -> Audit:
    """The audit with what has changed since the baseline, and the earlier rows that show it."""
    comparison = compare_runs(baseline, audit, named)
    engines = dict(audit.report.engines)
    before: list[Row] = []
    for each in comparison.engines:
        pairing = pair_runs(baseline, audit, each.first, each.second)
        engines[each.second] = with_finding_states(engines[each.second], pairing)
        changed = {change.id for change in (*each.fixed, *each.broken, *each.changed)}
        before += (
            structs.replace(old, engine=new.engine, id=new.id)
            for old, new in pairing.pairs
            if new.id in changed
        )
    return Audit(
        structs.replace(audit.report, baseline=comparison, engines=engines),
        audit.rows,
        tuple(before),
    )
