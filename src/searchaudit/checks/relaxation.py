"""Does every result ignore a word of the query, without the engine saying so?"""

from searchaudit.checks.interface import Search, SearchCheck
from searchaudit.language.lexicon import PLAIN
from searchaudit.language.text import quoted
from searchaudit.model.row import Issue


def can_infer(search: Search) -> bool:
    """Only results of the right kind can be said to have dropped the rest of the query."""
    return not search.snapshot.relaxed and any(
        hit.verdicts.get("topic") == "pass" for hit in search.hits
    )


def _inspect(search: Search) -> Issue | None:
    if not can_infer(search):
        return None
    intent, asked = search.ask.intent, search.ask.intent.constraints
    lexicon = search.ask.vocabulary.lexicon
    ignored = [
        word
        for word in intent.words
        if len(word) > 2
        and not any(facts.mentions(word) for facts in search.facts)
        and not lexicon.senses.get((word,), PLAIN).types  # the topic check knows its synonyms
    ]
    # These are findings of their own checks already, so here they only count and take a name.
    named = {"color": asked.colors, "brand": asked.brands, "material": asked.materials}
    violated = [
        word
        for check, words in named.items()
        for word in words
        if all(hit.verdicts.get(check) == "fail" for hit in search.hits)
    ]
    if not ignored and not violated:
        return None
    evidence = f"ignores {quoted(ignored + violated)}: no result has it"
    weight = 0.5 if ignored else 0.0
    return Issue(
        "relaxation", "medium" if ignored else "low", evidence, weight, (ignored + violated)[0]
    )


CHECK = SearchCheck(
    "relaxation",
    problem="Words are silently dropped",
    action="Require every word, or tell the shopper which one was dropped.",
    inspect=_inspect,
)
