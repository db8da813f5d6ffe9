"""Is the product free of what the shopper ruled out?"""

from collections.abc import Sequence

from searchaudit.checks.brand import is_of_brand, names_brand
from searchaudit.checks.color import field_colors, is_shade_of
from searchaudit.checks.interface import PASS, UNKNOWN, Ask, ProductCheck, Result
from searchaudit.checks.material import is_made_of
from searchaudit.language.facts import Facts
from searchaudit.language.lexicon import PLAIN
from searchaudit.language.titles import tokens
from searchaudit.model.product import Variant


def _judge(ask: Ask, facts: Facts, variant: Variant | None) -> Result:
    asked = ask.constraints
    results = [
        *(_color(ask, facts, variant, color) for color in asked.excluded_colors),
        *(_brand(facts, brand) for brand in asked.excluded_brands),
        *(_term(ask, facts, term) for term in asked.excluded_terms),
    ]
    failed = next((result for result in results if result[0] == "fail"), None)
    return failed or (UNKNOWN if UNKNOWN in results else PASS)


def _color(ask: Ask, facts: Facts, variant: Variant | None, excluded: str) -> Result:
    lexicon = ask.vocabulary.lexicon
    unwanted = lexicon.color_named(excluded)
    written = field_colors(facts, variant)
    sources = [facts.reader.colors(written)]
    if len(written) <= 1 and len(facts.product.all_colors) <= 1:
        sources.append(facts.title.colors)
    sources = [colors for colors in sources if colors] or [facts.colors]
    has_it = [any(is_shade_of(lexicon, color, unwanted) for color in colors) for colors in sources]
    if not any(has_it):
        return PASS if any(map(any, sources)) else UNKNOWN
    # Several listed colours may be a choice; and a field may contradict the title.
    contradicted = len(sources) == 2 and not all(has_it) and not set(sources[0]) & set(sources[1])
    if len(written) > 1 or (contradicted and any(sources[0])):
        return UNKNOWN
    shade = next(c for colors in sources for c in colors if is_shade_of(lexicon, c, unwanted))
    return "fail", f"is {shade}" + f", a shade of {excluded}" * (shade != unwanted)


def _brand(facts: Facts, excluded: str) -> Result:
    if is_of_brand(facts, excluded) or (not facts.brand and names_brand(facts, excluded)):
        return "fail", f"is by {excluded}"
    return PASS if facts.brand else UNKNOWN


def _term(ask: Ask, facts: Facts, excluded: str) -> Result:
    lexicon, product = ask.vocabulary.lexicon, facts.product
    phrase = [term for term in lexicon.terms(excluded) if term not in lexicon.grammar["stop"]]
    sense = lexicon.senses.get(tuple(phrase), PLAIN)
    if sense.material and facts.materials:
        made_of = is_made_of(lexicon, facts.materials, sense.material)
        return ("fail", f"is {excluded}") if made_of else PASS
    in_title = _mention(facts, tokens(lexicon, f"{product.title}, {product.category}"), phrase)
    if in_title is not None:
        return ("fail", f"has '{excluded}' in its name") if in_title else PASS
    in_details = _mention(
        facts, [*facts.description, *tokens(lexicon, ", ".join(product.tags))], phrase
    )
    is_part = excluded in ask.intent.absent
    if in_details and is_part:
        return "fail", f"has '{excluded}' in its description"
    # A title names a product's traits but seldom lists its parts.
    is_silent = in_details is None and (is_part or sense.material or facts.is_foreign)
    return UNKNOWN if in_details or is_silent or not phrase else PASS


def _mention(facts: Facts, terms: Sequence[str], phrase: list[str]) -> bool | None:
    """True if the text has the phrase, False if it denies it ("sleeveless"), else None."""
    grammar, stem = facts.vocabulary.lexicon.grammar, facts.reader.stem
    if not phrase:
        return None
    if any(phrase[-1] + suffix in terms for suffix in grammar["absent_suffixes"]):
        return False
    stems, wanted = list(map(stem, terms)), list(map(stem, phrase))
    starts = [
        at
        for at, word in enumerate(stems)
        if word == wanted[0] and stems[at : at + len(wanted)] == wanted
    ]
    denials = grammar["not"] | grammar["without"] | grammar["none"] | grammar["fake"]
    for start in starts:
        after = terms[start + len(wanted) : start + len(wanted) + 1]
        before = [
            term for term in terms[max(0, start - 2) : start] if term not in grammar["fillers"]
        ]
        if denials.intersection(before[-1:]) or grammar["absent_suffixes"].intersection(after):
            return False
    return True if starts else None


CHECK = ProductCheck(
    "exclusion",
    failing="that the shopper ruled out",
    problem="'Not' and 'without' are ignored",
    action="Treat the word after 'not' or 'without' as an exclusion, not as a word to match.",
    applies=lambda ask: (
        (c := ask.constraints).excluded_colors + c.excluded_brands + c.excluded_terms
    ),
    judge=_judge,
    by_variant=True,
)
