"""What the catalog holds for a query."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from searchaudit.audit.context import CatalogLookup, Context
from searchaudit.checks.interface import Ask
from searchaudit.checks.verdicts import Examiner
from searchaudit.language.facts import Facts
from searchaudit.language.lexicon import PLAIN
from searchaudit.model.row import fits

_FIRST_LOOK = 120
_PLENTY = 10
_SECOND_LOOK = 1000
_FULL_LOOK = 4000


@dataclass
class Supply:
    """`blind` counts, for each check, the products that might fit but lack the data to tell.

    `capped` says that the catalog has more candidates than were looked at.
    """

    fitting: list[Facts] = field(default_factory=list)
    sold_out: list[Facts] = field(default_factory=list)
    of_the_kind: int = 0
    blind: Counter[str] = field(default_factory=Counter)
    capped: bool = False


def find_supply(
    examiner: Examiner, context: Context, lookup: CatalogLookup, any_words: bool
) -> Supply:
    """The keyword index proposes products, and the same checks as for results decide.

    With `any_words`, only the product type and the constraints must be met.
    """
    ask = examiner.ask
    lexicon = ask.vocabulary.lexicon
    taxonomy = lexicon.taxonomy
    words = [
        [word]
        for word in ask.intent.words
        if not (any_words or (ask.intent.made_for and lexicon.senses.get((word,), PLAIN).types))
    ]

    def named(types: Sequence[frozenset[str]]) -> list[list[str]]:
        names = sorted(
            {name for kind in frozenset().union(*types) for name in taxonomy.synonyms(kind)}
        )
        return [names] if names else []

    def look(groups: list[list[str]], limit: int) -> Supply:
        candidates = lookup.containing(groups, limit) if groups else []
        return _sort_out(
            [context.facts.of(p) for p in candidates], examiner, len(candidates) == limit
        )

    exact = named([taxonomy.with_kinds(kind) for kind in ask.intent.types]) + words
    supply = look(exact + _attribute_words(ask), _FIRST_LOOK)
    # Worth counting in full where few were found, or where the count is the whole request's.
    is_bare_type = not (words or ask.constraints.stated())
    if supply.capped and (len(supply.fitting) < _PLENTY or is_bare_type):
        supply = look(exact + _attribute_words(ask), _SECOND_LOOK)
    if supply.fitting:
        return supply
    related = named([taxonomy.related(kind) for kind in ask.intent.types]) + words
    return look(related or _attribute_words(ask), _FULL_LOOK)


def _attribute_words(ask: Ask) -> list[list[str]]:
    lexicon, asked = ask.vocabulary.lexicon, ask.constraints
    colors = set(map(lexicon.color_named, asked.colors))
    shades = [name for name, families in lexicon.color_families.items() if families & colors]
    groups = ([*sorted(colors), *shades], list(asked.brands), list(asked.materials))
    return [group for group in groups if group]


def _sort_out(candidates: list[Facts], examiner: Examiner, capped: bool) -> Supply:
    supply = Supply(capped=capped)
    for facts, (verdicts, why) in zip(candidates, examiner.examine_all(candidates), strict=True):
        supply.of_the_kind += verdicts.get("topic", "pass") == "pass"
        if not why and fits(verdicts):
            supply.fitting.append(facts)
        elif not why:
            unknown = [
                c for c, verdict in verdicts.items() if verdict == "unknown" and c != "stock"
            ]
            supply.blind["topic" if "topic" in unknown else unknown[0]] += 1
        elif list(why) == ["stock"] and fits(verdicts | {"stock": "pass"}):
            supply.sold_out.append(facts)
    return supply
