"""Is the product of a brand that was asked for?"""

from functools import lru_cache

from searchaudit.checks.interface import PASS, UNKNOWN, Ask, ProductCheck, Result
from searchaudit.language.facts import Facts
from searchaudit.model.product import Variant


@lru_cache(maxsize=1 << 16)
def _contains(own: str, wanted: str) -> bool:
    """Whole words only: "puma kids" contains "puma"."""
    return bool(wanted and own) and (
        f" {wanted} " in f" {own} " or wanted.replace(" ", "") == own.replace(" ", "")
    )


def is_of_brand(facts: Facts, brand: str) -> bool:
    return _contains(facts.brand, facts.vocabulary.brand_name(brand))


def names_brand(facts: Facts, brand: str) -> bool:
    name = facts.vocabulary.brand_name(brand)
    return name.partition(" ")[0] in facts.title.terms and facts.title.terms.issuperset(
        name.split()
    )


def _judge(ask: Ask, facts: Facts, _: Variant | None) -> Result:
    wanted = ask.constraints.brands
    is_doubtful = not facts.brand
    for brand in wanted:
        name = ask.vocabulary.brand_name(brand)
        if _contains(facts.brand, name):
            return PASS
        if names_brand(facts, brand):
            # Named in the title under another maker: a reseller's listing, or made to fit it.
            if ask.vocabulary.lexicon.name(facts.product.title).startswith(name):
                return PASS
            is_doubtful = True
        is_doubtful = is_doubtful or _contains(name, facts.brand)
    if is_doubtful:
        return UNKNOWN
    return "fail", f"is by {facts.product.brand}"


CHECK = ProductCheck(
    "brand",
    failing="of another brand",
    problem="Brands are ignored",
    action="Filter or boost on the brand field when a search names a brand.",
    applies=lambda ask: ask.constraints.brands,
    judge=_judge,
)
