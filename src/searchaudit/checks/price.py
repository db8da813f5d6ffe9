"""Is the product within the budget?"""

from searchaudit.checks.interface import PASS, UNKNOWN, Ask, ProductCheck, Result
from searchaudit.language.facts import Facts
from searchaudit.language.money import format_price, same_currency
from searchaudit.model.product import Variant

# "Around $50" and "$50 headphones" set no firm limit, so a little over is no violation.
_LEEWAY = 1.25


def _judge(ask: Ask, facts: Facts, variant: Variant | None) -> Result:
    asked, product = ask.constraints, facts.product
    lowest = variant.price if variant and variant.price else product.price
    currency = product.currency or ask.vocabulary.currency
    if lowest is None or (asked.currency and not same_currency(asked.currency, currency)):
        return UNKNOWN
    highest = lowest if variant and variant.price else product.price_max or lowest
    if asked.max_price is not None and lowest > asked.max_price:
        if asked.approximate and lowest <= asked.max_price * _LEEWAY:
            return UNKNOWN
        return (
            "fail",
            f"costs {format_price(lowest, currency)}, over {format_price(asked.max_price)}",
        )
    if asked.min_price is not None and highest < asked.min_price:
        return (
            "fail",
            f"costs {format_price(highest, currency)}, under {format_price(asked.min_price)}",
        )
    return PASS


CHECK = ProductCheck(
    "price",
    failing="outside the budget",
    problem="Budgets are ignored",
    action="Turn phrases such as 'under 50' into a price filter.",
    applies=lambda ask: ask.constraints.has_budget,
    judge=_judge,
    by_variant=True,
)
