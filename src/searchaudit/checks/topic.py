"""Is the product the kind of thing that was searched for? By rules alone."""

from itertools import takewhile

from searchaudit.checks.brand import is_of_brand
from searchaudit.checks.interface import PASS, UNKNOWN, Ask, ProductCheck, Result
from searchaudit.language.facts import Facts
from searchaudit.language.titles import Title
from searchaudit.model.product import Variant

_TITLE_SEARCH_TERMS = 4
_TELLING_DESCRIPTION = 6


def _judge(ask: Ask, facts: Facts, _: Variant | None) -> Result:
    intent = ask.intent
    if intent.foreign or intent.vague or not facts.product.title:
        return UNKNOWN
    result = _by_type(ask, facts) if intent.types else _by_words(ask, facts)
    if result[0] != "fail":
        return result
    is_long = intent.topic.count(" ") >= _TITLE_SEARCH_TERMS - 1
    if is_long and facts.title.terms.issuperset(intent.topic.split()):
        return UNKNOWN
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
    if names_wanted(title.loose | title.included):
        return UNKNOWN
    # How a shop's own type relates to others is not known: a "derby" may well be a shoe.
    is_learnt = not all(name in taxonomy for name in named.head | wanted)
    if is_learnt or named is not title:
        may_be_a_kind = is_learnt and any(map(taxonomy.has_kinds, wanted))
        if (
            may_be_a_kind
            or names_wanted(facts.described_types)
            or facts.mentions(ask.intent.type_phrase)
        ):
            return UNKNOWN
    return failure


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
