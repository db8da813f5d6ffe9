"""Does the product come in a size that was asked for?"""

from searchaudit.checks.interface import PASS, UNKNOWN, Ask, ProductCheck, Result
from searchaudit.language.facts import Facts
from searchaudit.model.product import Variant


def _judge(ask: Ask, facts: Facts, variant: Variant | None) -> Result:
    parse = ask.vocabulary.sizes.parse
    written = (variant.size,) if variant and variant.size else facts.product.sizes
    wanted = [size for text in ask.constraints.sizes for size in parse(text)]
    own = [size for text in written for size in parse(text)]
    if any(size.matches(asked) for size in own for asked in wanted):
        return PASS
    if {text.casefold() for text in written} & {text.casefold() for text in ask.constraints.sizes}:
        return PASS
    # The whole range shows which system a product is sized in.
    on_offer = [size for text in facts.product.sizes for size in parse(text)] or own
    if own and any(size.rules_out(a) or size.matches(a) for size in on_offer for a in wanted):
        return "fail", f"comes in {', '.join((facts.product.sizes or written)[:6])}"
    return UNKNOWN


CHECK = ProductCheck(
    "size",
    failing="not in that size",
    problem="Sizes are ignored",
    action="Filter on the sizes in stock when a search names one.",
    applies=lambda ask: ask.constraints.sizes,
    judge=_judge,
    by_variant=True,
)
