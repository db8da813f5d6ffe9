"""Each metric's plain name, meaning, direction and kind of interval."""

from typing import Literal, NamedTuple


class Definition(NamedTuple):
    """`better` is +1 where higher is better and -1 where lower is."""

    label: str
    meaning: str
    better: int
    kind: Literal["yes_no", "rate", "score", "ms"]


def _compliance(label: str, asked: str) -> Definition:
    return Definition(label, f"Products that fit, on searches that ask for {asked}.", 1, "rate")


DEFINITIONS = {
    "clean_search_rate": Definition(
        "Clean searches",
        "Searches that found something (or rightly nothing), with no failing product in the top 3 "
        "or above one that fits.",
        1,
        "yes_no",
    ),
    "clean_search_rate_weighted": Definition(
        "Clean, by traffic",
        "The same, with each search counted as often as shoppers make it.",
        1,
        "rate",
    ),
    "probe_pass_rate": Definition(
        "Probes passed",
        "Generated searches that gave the outcome known from the catalog.",
        1,
        "yes_no",
    ),
    "zero_result_rate": Definition(
        "Zero results", "Searches that should find something and find nothing.", -1, "yes_no"
    ),
    "error_rate": Definition(
        "Errors", "Searches, probes included, that got no usable answer.", -1, "yes_no"
    ),
    "constraint_compliance": Definition(
        "Meets the request",
        "Products that meet everything their search asked for, such as budget, colour and brand.",
        1,
        "rate",
    ),
    "price_violation_rate": Definition(
        "Outside the budget",
        "Priced products outside the budget, on searches that have one.",
        -1,
        "rate",
    ),
    "off_topic_rate": Definition(
        "Off topic", "Products that are not the kind of thing that was searched for.", -1, "rate"
    ),
    "out_of_stock_rate": Definition(
        "Sold out", "Products shown that cannot be bought.", -1, "rate"
    ),
    "duplicate_rate": Definition(
        "Duplicates", "Slots that repeat a product already shown.", -1, "rate"
    ),
    "relaxation_rate": Definition(
        "Relaxed, declared",
        "Searches where the engine says that it dropped words or filters.",
        -1,
        "yes_no",
    ),
    "inferred_relaxation_rate": Definition(
        "Relaxed, silently",
        "Searches where every result ignores a word, and the engine does not say so.",
        -1,
        "yes_no",
    ),
    "price_compliance": _compliance("Right price", "a price range"),
    "stock_compliance": _compliance("In stock as asked", "stock"),
    "color_compliance": _compliance("Right colour", "a colour"),
    "brand_compliance": _compliance("Right brand", "a brand"),
    "material_compliance": _compliance("Right material", "a material"),
    "size_compliance": _compliance("Right size", "a size"),
    "gender_compliance": _compliance("Right gender", "a gender"),
    "exclusion_compliance": _compliance("Exclusion kept", "something to be left out"),
    "page_fill": Definition(
        "Page filled", "The share of the top k slots that hold a result.", 1, "rate"
    ),
    "stale_rate": Definition(
        "Unlike the catalog",
        "Products shown that the catalog lacks, or lists with another price or stock.",
        -1,
        "rate",
    ),
    "missing_price_rate": Definition(
        "No price shown", "Results that the engine returns without a price.", -1, "rate"
    ),
    "retry_rate": Definition(
        "Needed a retry",
        "Searches that were answered only after the shop had failed.",
        -1,
        "yes_no",
    ),
    "findability_mrr": Definition(
        "Rank of own product",
        "One over the rank at which a product's own title or code finds it.",
        1,
        "score",
    ),
    "relevance": Definition(
        "Relevant results",
        "Relevant products in the top k, over the most that could be there.",
        1,
        "score",
    ),
    "ndcg": Definition(
        "Ranking quality",
        "How near the order is to the best one that the labels allow; unlabelled products count "
        "as irrelevant.",
        1,
        "score",
    ),
    "judged": Definition(
        "Results with a label", "The share of the results shown that have a label.", 1, "score"
    ),
    "ndcg_judged": Definition(
        "Ranking, labelled only",
        "nDCG with unlabelled products taken out of the results.",
        1,
        "score",
    ),
    "precision": Definition("Precision", "Relevant products in the top k, over k.", 1, "score"),
    "recall": Definition(
        "Recall", "Relevant products in the top k, over all relevant products.", 1, "score"
    ),
    "soft_recall": Definition(
        "Soft recall", "Recall that also counts phantom misses as relevant.", 1, "score"
    ),
    "success": Definition(
        "Any relevant result", "Searches with a relevant product in the top k.", 1, "yes_no"
    ),
    "mrr": Definition(
        "First relevant result", "One over the rank of the first relevant product.", 1, "score"
    ),
    "map": Definition(
        "Average precision",
        "The precision at each relevant product found, averaged over all relevant products.",
        1,
        "score",
    ),
    "phantom_miss_rate": Definition(
        "Phantom misses",
        "Unlabelled results that pass every check, which labelled metrics count as misses.",
        -1,
        "rate",
    ),
    "latency_p50_ms": Definition(
        "Typical wait (ms)",
        "The median time of the answering request, without waits for rate limits or retries.",
        -1,
        "ms",
    ),
    "latency_p95_ms": Definition(
        "Slow wait (ms)", "The time within which 95% of searches were answered.", -1, "ms"
    ),
}
LATENCY_SHARES = {"latency_p50_ms": 0.5, "latency_p95_ms": 0.95}
_ORDER = {name: place for place, name in enumerate(DEFINITIONS)}


def definition(metric: str) -> Definition:
    return DEFINITIONS[metric.partition("@")[0]]


def is_known(metric: str) -> bool:
    return metric.partition("@")[0] in DEFINITIONS


def display_order(metric: str) -> int:
    return _ORDER[metric.partition("@")[0]]


def is_share(metric: str) -> bool:
    """Whether the metric is written as a percentage; labelled measures are written as 0.75."""
    return "@" not in metric and definition(metric).kind in ("yes_no", "rate")


def format_value(metric: str, value: float | None) -> str:
    if value is None:
        return "-"
    if definition(metric).kind == "ms":
        return f"{value:,.0f}" if abs(value) >= 10 else f"{value:.1f}"
    if not is_share(metric):
        return f"{value:.2f}"
    # Rounding must not turn "almost none" into "none", nor "almost all" into "all".
    return f"{value:.1%}" if 0 < abs(value) < 0.01 or 0.99 < value < 1 else f"{value:.0%}"
