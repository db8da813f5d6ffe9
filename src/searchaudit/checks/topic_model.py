"""The embedding model's second opinion on the topic."""

from typing import NamedTuple

from searchaudit.checks.interface import PASS, UNKNOWN, Ask, Result
from searchaudit.language.facts import Facts


class Thresholds(NamedTuple):
    """Cut-offs on `closeness`. benchmarks/topic_judge.py shows how they are chosen."""

    fail_below: float = 0.4
    pass_from: float = 0.65


def closeness(ask: Ask, facts: Facts, cosine: float) -> float:
    """The cosine of query and product, nudged by how much of the query the title has."""
    terms = ask.intent.topic.split()
    return cosine + 0.15 * sum(term in facts.title.terms for term in terms) / max(1, len(terms))


def second_opinion(by_rules: Result, score: float, cuts: Thresholds) -> Result:
    """The model settles what the rules left open.

    It never overrules them: embeddings rate a laptop lock as close to "laptop".
    """
    if by_rules != UNKNOWN or cuts.fail_below <= score < cuts.pass_from:
        return by_rules
    return PASS if score >= cuts.pass_from else ("fail", "is far from the search in meaning")


def can_judge(ask: Ask, facts: Facts) -> bool:
    intent = ask.intent
    return bool(facts.product.title) and not (intent.vague or intent.foreign or facts.is_foreign)
