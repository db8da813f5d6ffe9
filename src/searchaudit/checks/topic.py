"""Is the product the kind of thing that was searched for? By rules alone."""

from functools import lru_cache
from itertools import takewhile

from searchaudit.checks.brand import is_of_brand
from searchaudit.checks.interface import PASS, UNKNOWN, Ask, ProductCheck, Result
from searchaudit.language.facts import Facts
from searchaudit.language.lexicon import PLAIN
from searchaudit.language.titles import Title
from searchaudit.model.product import Variant

_TITLE_SEARCH_WORDS = 3
_TELLING_DESCRIPTION = 6


def _judge(ask: Ask, facts: Facts, _: Variant | None) -> Result:
    intent = ask.intent
    if intent.foreign or intent.vague or not facts.product.title:
        return UNKNOWN
    result = _by_type(ask, facts) if intent.types else _by_words(ask, facts)
    if result == PASS and intent.words and (rival := _rival_audience(ask, facts)):
        result = "fail", f"is for {_a(rival)}"
    if result[0] != "fail":
        return result
    if len(intent.words) >= _TITLE_SEARCH_WORDS and facts.title.terms.issuperset(intent.words):
        return UNKNOWN  # the query all but quotes this title
    return UNKNOWN if facts.is_foreign else result


def _by_type(ask: Ask, facts: Facts) -> Result:
    """The title says what a product is; its category, then its description, stand in or object."""
    lexicon = ask.vocabulary.lexicon
    taxonomy, wanted = lexicon.taxonomy, ask.intent.types
    title, category = facts.title, facts.category
    if not (category.qualifiers or ask.intent.made_for or wanted.isdisjoint(title.head)):
        return PASS  # by far the commonest case

    def names_wanted(types: frozenset[str]) -> bool:
        return bool(types) and taxonomy.relation(wanted, types) == "same"

    in_category = names_wanted(category.head)
    if not title.head and names_wanted(title.targets) and not in_category:
        return "fail", f"is an accessory for {ask.intent.type_phrase}"
    named = title if title.head else category if category.head else facts.lead
    if not named.head:
        return _untyped(ask, facts)
    relation = taxonomy.relation(wanted, named.head)
    if relation == "same":
        shelved_as_accessory = names_wanted(category.qualifiers) and not in_category
        return UNKNOWN if shelved_as_accessory else _suits(ask, facts, named, PASS)
    if relation == "broader":
        if in_category or names_wanted(named.qualifiers | named.loose):
            return _suits(ask, facts, named, PASS)
        return _suits(ask, facts, named, UNKNOWN)
    # "Coats & Jackets" holds both, so there the title decides.
    vouched = in_category and not (len(category.head) > 1 and category.head & named.head)
    if relation == "near":
        return _suits(ask, facts, named, PASS if vouched or ask.intent.made_for else UNKNOWN)
    failure: Result = ("fail", f"is {_a(named.head_phrase)}")
    if vouched:
        return UNKNOWN if taxonomy.is_within(named.head, lexicon.lists["accessories"]) else PASS
    if names_wanted(named.qualifiers | named.targets):
        return failure
    if names_wanted(title.loose | title.included) or not named.head_phrase:
        return UNKNOWN
    return UNKNOWN if _may_be_another_name(ask, facts, named) else failure


def _may_be_another_name(ask: Ask, facts: Facts, named: Title) -> bool:
    """No list knows every name for a thing, so a mismatch needs more than two different words."""
    lexicon, intent = ask.vocabulary.lexicon, ask.intent
    taxonomy, wanted = lexicon.taxonomy, intent.types
    is_learnt = not all(name in taxonomy for name in named.head | wanted)
    is_worn = taxonomy.is_within(wanted | named.head, lexicon.lists["wearable"])
    if is_learnt:
        # A shop's own type may be a kind of what was wanted, or its only word for it.
        is_used = all(term in ask.vocabulary.term_counts for term in intent.type_phrase.split())
        if any(map(taxonomy.has_kinds, wanted)) or not (is_used or is_worn):
            return True
    if is_learnt or named is not facts.title:
        is_described = taxonomy.relation(wanted, facts.described_types) == "same"
        return is_described or facts.mentions(intent.type_phrase)
    # "Bath tray" and "bath caddy": the shared word says more than the loose one.
    is_loose = any(
        "types" in lexicon.senses.get((phrase,), PLAIN).weak
        for phrase in (intent.type_phrase, named.head_phrase)
    )
    return (
        is_loose
        and not is_worn
        and bool(intent.words)
        and facts.title.terms.issuperset(intent.words)
    )


def _rival_audience(ask: Ask, facts: Facts) -> str:
    """The dog, where "cat food" shows dog food."""
    audiences = ask.vocabulary.lexicon.audiences
    wanted = [names for names in audiences if not names.isdisjoint(ask.intent.words)]
    if not wanted or any(facts.mentions(name) for names in wanted for name in names):
        return ""
    named = facts.title.terms | facts.category.terms
    return next((min(names & named) for names in audiences if names & named), "")


def _untyped(ask: Ask, facts: Facts) -> Result:
    """A product with no type fails only if its description is about other things entirely."""
    lexicon, intent = ask.vocabulary.lexicon, ask.intent
    mentioned = facts.described_types | facts.title.loose | facts.title.included
    is_related = lexicon.taxonomy.relation(intent.types, mentioned) != "other"
    if (
        is_related
        or len(facts.description) < _TELLING_DESCRIPTION
        or facts.mentions(intent.type_phrase)
    ):
        return UNKNOWN
    # Clothes are often named and described without saying what they are.
    if lexicon.taxonomy.is_within(intent.types, lexicon.lists["wearable"]):
        return UNKNOWN
    return "fail", f"does not mention '{intent.type_phrase}' or anything like it"


def _suits(ask: Ask, facts: Facts, named: Title, if_so: Result) -> Result:
    """For "laptop bag": whether this bag is for laptops, for something else, or does not say."""
    lexicon = ask.vocabulary.lexicon
    made_for, relation = ask.intent.made_for, lexicon.taxonomy.relation
    if not made_for:
        return if_so
    stated = named.qualifiers | named.targets | facts.category.qualifiers
    if (
        relation(made_for, stated | named.loose | facts.title.head | facts.described_types)
        != "other"
    ):
        return if_so
    accessories = lexicon.lists["accessories"]
    others = [
        name for name in sorted(stated) if not lexicon.taxonomy.is_within([name], accessories)
    ]
    if others and lexicon.taxonomy.is_within(ask.intent.types, accessories):
        return "fail", f"is for {_a(others[0])}"
    return UNKNOWN


def _by_words(ask: Ask, facts: Facts) -> Result:
    """With no product type to go by, a product must at least mention what was typed."""
    words, brands = ask.intent.words, ask.intent.constraints.brands
    if not words:
        if any(is_of_brand(facts, brand) for brand in brands):
            return PASS
        words = tuple(term for brand in brands for term in ask.vocabulary.brand_name(brand).split())
        if not facts.brand:
            return PASS if facts.title.terms.issuperset(words) else UNKNOWN
    if ask.intent.words and _is_accessory_for(ask, facts, words):
        return "fail", f"is an accessory for {' '.join(words)}"
    if facts.terms.issuperset(words):
        return PASS
    if any(map(facts.mentions, words)):
        return UNKNOWN
    # A bare title need not name its category: "Pink Lady Apples" are fruit.
    product = facts.product
    is_bare = not (product.description or product.category or facts.title.head)
    if is_bare and ask.intent.words and all(map(str.isalpha, words)):
        return UNKNOWN
    # A word that the shop never uses may be a synonym that its search rightly understood.
    counts = ask.vocabulary.term_counts
    if all(word in counts or not word.isalpha() for word in words):
        return "fail", f"does not mention '{' '.join(words)}'"
    return UNKNOWN


def _is_accessory_for(ask: Ask, facts: Facts, words: tuple[str, ...]) -> bool:
    """Whether the title has the words only after "for", as in "Cover for Model 3"."""
    lexicon = ask.vocabulary.lexicon
    if not facts.title.terms.issuperset(words) or not facts.title.terms & lexicon.grammar["target"]:
        return False
    name = takewhile(
        lambda term: term not in lexicon.grammar["target"], lexicon.terms(facts.product.title)
    )
    is_accessory = lexicon.taxonomy.is_within(facts.title.head, lexicon.lists["accessories"])
    return is_accessory and set(name).isdisjoint(words)


@lru_cache(maxsize=4096)
def _a(noun: str) -> str:
    is_plural = noun.endswith("s") and not noun.endswith("ss")
    return noun if is_plural else f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"


CHECK = ProductCheck(
    "topic",
    failing="of the wrong kind",
    problem="Searches show the wrong kind of product",
    action=(
        "Boost products whose type or category is the thing searched for, over those that only "
        "mention it."
    ),
    applies=lambda ask: (
        (i := ask.intent).types or i.words or i.vague or i.foreign or i.constraints.brands
    ),
    judge=_judge,
)
