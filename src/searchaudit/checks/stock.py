"""Can the product be bought?"""

from searchaudit.checks.interface import PASS, UNKNOWN, Ask, ProductCheck, Result
from searchaudit.language.facts import Facts
from searchaudit.model.product import Variant


def _judge(ask: Ask, facts: Facts, variant: Variant | None) -> Result:
    available = facts.product.available
    if variant and variant.available is not None:
        if available and not variant.available:
            return "fail", "is sold out in the variant asked for"
        available = variant.available
    if available is None:
        return UNKNOWN
    return PASS if available or ask.constraints.available is False else ("fail", "is sold out")


CHECK = ProductCheck(
    "stock",
    failing="sold out",
    problem="Sold-out products take top slots",
    action="Hide sold-out products, or rank them last.",
    applies=lambda _: True,
    judge=_judge,
    shared_by=lambda ask: ask.constraints.available,
    by_variant=True,
)
