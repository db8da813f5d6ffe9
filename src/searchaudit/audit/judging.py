"""One engine's snapshots to rows."""

from collections.abc import Sequence

from msgspec import structs

from searchaudit.audit.causes import Diagnosis
from searchaudit.audit.context import Context
from searchaudit.audit.joining import Join, Shown
from searchaudit.audit.probe_outcomes import settle_probe, settle_variants
from searchaudit.audit.scoring import scored
from searchaudit.checks import relaxation, topic_model
from searchaudit.checks.interface import UNKNOWN, Ask, Result, Search
from searchaudit.checks.registry import SEARCH_CHECKS
from searchaudit.checks.verdicts import Examiner
from searchaudit.engines.product_text import summary
from searchaudit.language.facts import Facts
from searchaudit.model.observer import Observer
from searchaudit.model.query import Query
from searchaudit.model.row import Hit, Issue, Row, Tally
from searchaudit.model.snapshot import EngineInfo, Snapshot

Answers = Sequence[tuple[Query, Snapshot]]


class Judge:
    """Judges what the shopper saw: the top k, in displayed order."""

    def __init__(self, engine: str, info: EngineInfo, answers: Answers, context: Context) -> None:
        self._engine = engine
        self._info = info
        self._answers = answers
        self._context = context
        self.join = Join((snapshot for _, snapshot in answers), context)
        self._diagnosis = Diagnosis(context, self.join)
        if context.encoder:
            shown = (self.join.shown(hit) for _, snapshot in answers for hit in snapshot.results)
            texts = {summary(result.facts.product) for result in shown}
            texts.update(context.ask(query).intent.topic for query, _ in answers)
            self._vectors = dict(
                zip(sorted(texts), context.encoder.encode(sorted(texts)), strict=True)
            )

    def rows(self, observer: Observer) -> list[Row]:
        answers = observer.track(self._answers, f"Judging {self._engine}", len(self._answers))
        return settle_variants([self._row(*answer) for answer in answers])

    def _row(self, given: Query, snapshot: Snapshot) -> Row:
        context = self._context
        query, retired = self._resolved(given)
        examiner = context.examiner(query)
        ask = examiner.ask
        answered = snapshot.status in ("ok", "zero")
        fetched = [self.join.shown(hit) for hit in snapshot.results] if answered else []
        shown = fetched[: context.k]
        hits = self._hits(shown, examiner)
        search = Search(
            structs.replace(query, must_have=tuple(p for p in query.must_have if p not in retired))
            if retired
            else query,
            ask,
            snapshot,
            [result.facts for result in shown],
            hits,
            context.k,
            None if self._info.reference else context.slow_ms,
        )
        issues = [found for check in SEARCH_CHECKS if answered and (found := check.inspect(search))]
        row = Row(
            engine=self._engine,
            query=query.text,
            id=query.id,
            source=query.source,
            status=snapshot.status,
            outcome="undecided",
            type=query.probe.family if query.probe else query.type or ask.intent.kind,
            tags=query.tags,
            volume=query.volume,
            backend=snapshot.backend,
            constraints=ask.constraints,
            hits=hits,
            metrics={},
            tallies=self._tallies(search, shown, issues) if answered else {},
            case=query,
            issues=tuple(issues),
            relaxed=snapshot.relaxed,
            error=snapshot.error,
            redirect=snapshot.redirect,
            total=snapshot.total,
            latency_ms=None if snapshot.error else snapshot.latency_ms,
            retired=retired,
        )
        row = scored(row, context.k, context.relevant_grade)
        if answered and (row.outcome == "failed" or issues):
            row = self._diagnosis.explained(
                row, examiner, row.hits + self._hits(fetched[context.k :], examiner)
            )
        return settle_probe(row, search, self._diagnosis, context) if query.probe else row

    def _resolved(self, query: Query) -> tuple[Query, tuple[str, ...]]:
        """The query with its products under the ids that hits have, and those no longer on sale."""
        names = {*query.relevant, *query.grades, *query.ratings, *query.must_have}
        if not names:
            return query, ()
        found = {name: self.join.find(name) for name in names}
        ids = {name: product.id if product else name for name, product in found.items()}
        retired = {
            ids[name]
            for name, product in found.items()
            if (product.available is False if product else self.join.covers_shop)
        }

        def graded(grades: dict[str, float]) -> dict[str, float]:
            # Where two variants are one product, it gets the higher grade.
            return {ids[name]: grade for name, grade in sorted(grades.items(), key=lambda g: g[1])}

        resolved = structs.replace(
            query,
            relevant=tuple(dict.fromkeys(ids[name] for name in query.relevant)),
            must_have=tuple(dict.fromkeys(ids[name] for name in query.must_have)),
            grades=graded(query.grades),
            ratings=graded(query.ratings),
        )
        return resolved, tuple(sorted(retired))

    def _hits(self, shown: Sequence[Shown], examiner: Examiner) -> tuple[Hit, ...]:
        if not shown:
            return ()
        hits = []
        seen: set[str] = set()
        with_model = self._context.encoder is not None
        examined = examiner.examine_all([result.facts for result in shown])
        for (facts, name, catalog_id, names, _, _), (verdicts, why) in zip(
            shown, examined, strict=True
        ):
            product = facts.product
            if with_model and verdicts.get("topic") == "unknown":
                verdict, reason = self._second_opinion(examiner.ask, facts)
                verdicts = verdicts | {"topic": verdict}
                why = why | {"topic": reason} if reason else why
            hits.append(
                Hit(
                    name,
                    product.title,
                    product.price,
                    verdicts,
                    why or None,
                    catalog_id,
                    product.brand,
                    product.currency,
                    product.url,
                    product.image,
                    not seen.isdisjoint(names),
                )
            )
            seen.update(names)
        return tuple(hits)

    def _second_opinion(self, ask: Ask, facts: Facts) -> Result:
        if not topic_model.can_judge(ask, facts):
            return UNKNOWN
        cosine = self._vectors[ask.intent.topic] @ self._vectors[summary(facts.product)]
        score = topic_model.closeness(ask, facts, round(float(cosine), 4))
        return topic_model.second_opinion(UNKNOWN, score, topic_model.Thresholds())

    def _tallies(
        self, search: Search, shown: Sequence[Shown], issues: list[Issue]
    ) -> dict[str, Tally]:
        """The rates that cannot be worked out again from a saved row."""
        tallies: dict[str, Tally] = {}
        if shown:
            inferred = any(issue.check == "relaxation" for issue in issues)
            decided = relaxation.can_infer(search) or bool(search.snapshot.relaxed)
            tallies["inferred_relaxation_rate"] = (inferred * 1, 1, 0) if decided else (0, 0, 1)
        if shown and not self._info.reference:
            tallies["missing_price_rate"] = (
                sum(result.unpriced for result in shown),
                len(shown),
                0,
            )
            if self._context.full_catalog:
                tallies["stale_rate"] = (sum(result.stale for result in shown), len(shown), 0)
        if self._info.host:
            tallies["retry_rate"] = (min(1, search.snapshot.retries), 1, 0)
        return tallies
