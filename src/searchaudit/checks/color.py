"""Is the product in a colour that was asked for?"""

from functools import lru_cache

from searchaudit.checks.interface import PASS, UNKNOWN, Ask, ProductCheck, Result
from searchaudit.language.facts import UNNAMED, Facts
from searchaudit.language.lexicon import Lexicon
from searchaudit.model.product import Variant

Colors = tuple[str, ...]


def is_shade_of(lexicon: Lexicon, color: str, wanted: str) -> bool:
    return color == wanted or wanted in lexicon.color_families.get(color, ())


def field_colors(facts: Facts, variant: Variant | None) -> Colors:
    return variant.colors if variant and variant.colors else facts.product.all_colors


def _judge(ask: Ask, facts: Facts, variant: Variant | None) -> Result:
    written = field_colors(facts, variant)
    # A title names one colourway, so it says nothing about a product's other variants.
    titled = () if variant and len(facts.product.all_colors) > 1 else facts.title.colors
    described = () if written or titled else facts.colors
    stated = facts.reader.colors(written)
    return _compare(
        ask.vocabulary.lexicon, ask.constraints.colors, written, stated, titled, described
    )


@lru_cache(maxsize=1 << 16)
def _compare(
    lexicon: Lexicon,
    asked_for: Colors,
    written: Colors,
    stated: Colors,
    titled: Colors,
    described: Colors,
) -> Result:
    """`written` is the colour field as it is, and `stated` the colours that it names."""
    wanted = [lexicon.color_named(color) for color in asked_for]

    def any_wanted(colors: Colors) -> bool:
        return any(is_shade_of(lexicon, color, asked) for color in colors for asked in wanted)

    if any_wanted(stated) or any(lexicon.name(text) in wanted for text in written):
        return PASS
    known = tuple(filter(None, stated))
    if any_wanted(titled):
        agree = any(_families(lexicon, known) & _families(lexicon, (color,)) for color in titled)
        return PASS if agree or not known else UNKNOWN
    colors = known + titled or described
    if any_wanted(colors):
        return PASS
    is_same_family = _families(lexicon, colors) & _families(lexicon, tuple(wanted))
    is_unlisted = any(asked not in lexicon.color_families for asked in wanted)
    if not colors or UNNAMED in stated or is_same_family or is_unlisted:
        return UNKNOWN
    return "fail", f"is {' and '.join(dict.fromkeys(titled or colors))}"


def _families(lexicon: Lexicon, colors: Colors) -> set[str]:
    return {family for color in colors for family in lexicon.color_families.get(color, ())}


CHECK = ProductCheck(
    "color",
    failing="in another colour",
    problem="Colours are ignored",
    action="Filter or boost on the colour field when a search names a colour.",
    applies=lambda ask: ask.constraints.colors,
    judge=_judge,
    shared_by=lambda ask: ask.constraints.colors,
    by_variant=True,
)
