"""Is the product of a brand that was asked for?"""

from searchaudit.checks.interface import PASS, UNKNOWN, Ask, ProductCheck, Result
from searchaudit.language.facts import Facts
from searchaudit.model.product import Variant


def is_of_brand(facts: Facts, brand: str) -> bool:
    """Whole words only; "Puma Kids" is of the brand Puma."""
    wanted, own = facts.vocabulary.brand_name(brand), facts.brand
    return bool(wanted and own) and (
        f" {wanted} " in f" {own} " or wanted.replace(" ", "") == own.replace(" ", "")
    )


def names_brand(facts: Facts, brand: str) -> bool:
    terms = facts.vocabulary.brand_name(brand).split()
    return bool(terms) and facts.title.terms.issuperset(terms)


def _judge(ask: Ask, facts: Facts, _: Variant | None) -> Result:
    wanted = ask.constraints.brands
    if any(is_of_brand(facts, brand) for brand in wanted):
        return PASS
    if any(names_brand(facts, brand) for brand in wanted):
        # Named in the title under another maker: a reseller's listing, or made to fit the brand.
        title = ask.vocabulary.lexicon.name(facts.product.title)
        return PASS if title.startswith(tuple(map(ask.vocabulary.brand_name, wanted))) else UNKNOWN
    is_parent = any(f" {facts.brand} " in f" {ask.vocabulary.brand_name(b)} " for b in wanted)
    if not facts.brand or is_parent:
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
