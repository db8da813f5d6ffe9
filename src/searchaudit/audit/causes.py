"""Why a search fails. A cause is claimed only where the catalog or the results show it."""

from collections import Counter
from collections.abc import Sequence

from msgspec import structs

from searchaudit.audit.context import Context
from searchaudit.audit.joining import Join
from searchaudit.audit.scoring import TOP, with_outcome
from searchaudit.audit.supply import Supply, find_supply
from searchaudit.checks.interface import Ask
from searchaudit.checks.verdicts import Examiner
from searchaudit.language.facts import Facts
from searchaudit.language.lexicon import PLAIN
from searchaudit.language.text import count_of, quoted, shorten
from searchaudit.model.query import Constraints
from searchaudit.model.row import Cause, Hit, Row

_FIELDS = {"color": "colour"}
_CHECK_INDEX = "Check that these products are indexed, and that no word of the search blocks them."
_ABOUT_SUPPLY = ("thin_results", "relaxation")


class Diagnosis:
    """Causes that rest on the export's prices or stock are held back where those look stale."""

    def __init__(self, context: Context, join: Join) -> None:
        self._context = context
        self._join = join
        self._supplies: dict[tuple[str, Constraints, bool], Supply] = {}

    def supply(self, examiner: Examiner, any_words: bool = False) -> Supply | None:
        ask, lookup = examiner.ask, self._context.lookup
        is_priced_wrong = ask.constraints.has_budget and self._join.stale_prices
        if not lookup or ask.intent.vague or ask.intent.foreign or is_priced_wrong:
            return None
        key = (ask.intent.topic, ask.constraints, any_words)
        if key not in self._supplies:
            self._supplies[key] = find_supply(examiner, self._context, lookup, any_words)
        return self._supplies[key]

    def explained(self, row: Row, examiner: Examiner, fetched: Sequence[Hit]) -> Row:
        """The row with its cause. `fetched` also holds the results below the top k."""
        checks = {issue.check: issue for issue in row.issues}
        if row.case.expect_empty or not (
            row.outcome == "failed" or checks.keys() & set(_ABOUT_SUPPLY)
        ):
            return row
        supply = self.supply(examiner)
        shows_all_there_is = (
            supply and self._join.covers_shop and len(supply.fitting) <= len(row.hits)
        )
        if "thin_results" in checks and shows_all_there_is:
            del checks["thin_results"]
            row = structs.replace(row, issues=tuple(checks.values()))
            if row.outcome != "failed" and "relaxation" not in checks:
                return row
        if "must_have" in checks:
            cause = self._missing_product(checks["must_have"].subject, fetched)
        else:
            # Results that ignore a word are not what was wanted, even where they pass the checks.
            fitting = (
                [] if "relaxation" in checks else [n for n, hit in enumerate(fetched) if hit.fits]
            )
            cause = self._cause(row, examiner, supply, fetched, fitting)
        row = structs.replace(row, cause=cause)
        if cause and cause.code == "not_stocked" and not row.hits and not row.case.must_have:
            return with_outcome(row, "not_stocked")
        return row

    def _missing_product(self, product: str, fetched: Sequence[Hit]) -> Cause | None:
        slot = next((slot for slot, hit in enumerate(fetched, 1) if hit.key == product), None)
        if slot:
            return Cause("ranked_low", f"Fetched but ranked low: it is at position {slot}.")
        if listed := self._context.catalog.named(product):
            text = f"Stocked but never fetched: '{shorten(listed.title)}' is in the catalog."
            return Cause("never_fetched", text, examples=(listed.title,))
        return None

    def _cause(
        self,
        row: Row,
        examiner: Examiner,
        supply: Supply | None,
        fetched: Sequence[Hit],
        fitting: list[int],
    ) -> Cause | None:
        ask = examiner.ask
        stocked = supply.fitting if supply else []
        shown = {hit.key for hit in fetched} if stocked else set()
        missed = [facts for facts in stocked if facts.product.id not in shown]
        examples = tuple(facts.product.title for facts in missed[:3])
        amount = _amount(len(stocked), supply, ask)
        lost_the_thread = not fetched or any(
            i.check in ("topic", *_ABOUT_SUPPLY) for i in row.issues
        )
        if ask.intent.corrections and not fitting and (stocked or not supply):
            typed, meant = ask.intent.corrections[0]
            if (
                lost_the_thread
                or meant in ask.constraints.colors + ask.constraints.materials
                or ask.constraints.brands
            ):
                text = f"Misspelling: '{typed}' means '{meant}'" + (
                    f", and you stock {amount}." if stocked else "."
                )
                action = f"Turn on typo tolerance, or add the spelling {typed} = {meant}."
                return Cause("misspelling", text, action, examples=examples)
        if lost_the_thread and len(fitting) < TOP and supply and (cause := _synonym(ask, supply)):
            return structs.replace(cause, examples=examples)
        first_failing = next((n for n, hit in enumerate(fetched) if hit.fails), len(fetched))
        low = [slot for slot in fitting if slot > first_failing]
        if low and (len(fitting) >= TOP or not missed):
            return _ranked_low(low[0], fitting, len(fetched))
        if missed:
            text = (
                f"Stocked but never fetched: you stock {amount}, such as '{shorten(examples[0])}', "
                f"and the search returns {len(fitting) or 'none'} of them."
            )
            return self._unlisted_attribute(row, missed) or Cause(
                "never_fetched", text, "" if fetched else _CHECK_INDEX, examples=examples
            )
        if stocked and self._join.covers_shop:
            text = f"Too few stocked: only {amount}, and the page is filled up with others."
            return Cause(
                "padding",
                text,
                "Stop after the products that fit, or label the rest as alternatives.",
            )
        return self._shortage(examiner, supply) if supply and not fitting and not stocked else None

    def _unlisted_attribute(self, row: Row, missed: Sequence[Facts]) -> Cause | None:
        """Products whose colour or material is only in their text, where a filter cannot see it."""
        fields = {
            "colour": ("colors", row.constraints.colors),
            "material": ("material", row.constraints.materials),
        }
        for name, (field, asked) in fields.items():
            is_blank = asked and not row.hits and not any(getattr(f.product, field) for f in missed)
            if is_blank and any(getattr(p, field) for p in self._context.catalog.by_id.values()):
                text = (
                    f"Missing product data: {count_of(len(missed), 'fitting product')} with an "
                    f"empty {name} field."
                )
                return Cause("missing_data", text, f"Fill in the {name} of these products.", name)
        return None

    def _shortage(self, examiner: Examiner, supply: Supply) -> Cause | None:
        """Nothing in the catalog can be bought and fits."""
        intent = examiner.ask.intent
        if supply.sold_out:
            if self._join.stale_stock:
                return None
            titles = tuple(facts.product.title for facts in supply.sold_out[:3])
            text = (
                f"Stocked but sold out: all {count_of(len(supply.sold_out), 'fitting product')}, "
                f"such as '{shorten(titles[0])}'."
            )
            return Cause(
                "sold_out",
                text.replace("all 1 ", "the 1 "),
                "Restock, or offer alternatives and say so.",
                examples=titles,
            )
        blind = [(count, check) for check, count in supply.blind.items() if check != "topic"]
        if blind:
            count, check = max(blind)
            name = _FIELDS.get(check, check)
            text = (
                f"Missing product data: {count_of(count, 'product')} might fit, but no usable "
                f"{name} is recorded."
            )
            return Cause(
                "missing_data", text, f"Fill in the {name} of these products, in plain words.", name
            )
        if supply.blind or supply.capped or not self._join.covers_shop:
            return None
        if intent.types and intent.words and not supply.of_the_kind:
            broader = self.supply(examiner, any_words=True)
            if broader and (broader.fitting or broader.blind):
                text = (
                    "Missing product data, or not carried: you stock "
                    f"{_amount(len(broader.fitting), broader, examiner.ask, False)}, "
                    f"but none mentions {quoted([' '.join(intent.words)])}."
                )
                action = (
                    "If some are what was meant, add the word to them; if not, offer the others "
                    "as alternatives."
                )
                return Cause("unknown_word", text, action) if broader.fitting else None
        text = "Not stocked under this name: nothing in the catalog matches."
        action = (
            "If you sell it under another name, add a synonym. If not, say so, and consider "
            "stocking it."
        )
        if supply.of_the_kind:
            action = "Say that nothing matches, and label any other products as alternatives."
            text = (
                "Not stocked: none of your "
                f"{_amount(supply.of_the_kind, supply, examiner.ask, False)} meets the whole "
                "request."
            )
        return Cause("not_stocked", text, action)


def _amount(count: int, supply: Supply | None, ask: Ask, fitting: bool = True) -> str:
    """Such as "38 sofas", or "at least 120 fitting products"."""
    noun = ask.intent.type_phrase
    is_narrowed = fitting and (ask.intent.words or ask.constraints.stated() or ask.intent.made_for)
    if not noun or is_narrowed:
        noun = "fitting product" if fitting else "product"
    return ("at least " if supply and supply.capped else "") + count_of(
        count, noun, ask.vocabulary.lexicon.plural(noun)
    )


def _synonym(ask: Ask, supply: Supply) -> Cause | None:
    """The shop stocks the thing under another name."""
    typed, lexicon = ask.intent.type_phrase, ask.vocabulary.lexicon
    using = sum(facts.terms.issuperset(typed.split()) for facts in supply.fitting)
    elsewhere = min((ask.vocabulary.term_counts[term] for term in typed.split()), default=0)
    if not typed or using * 10 > len(supply.fitting) or elsewhere > max(10, len(supply.fitting)):
        return None
    titles = (facts.title if facts.title.head else facts.category for facts in supply.fitting)
    names = Counter(
        title.head_phrase
        for title in titles
        if lexicon.taxonomy.relation(ask.intent.types, title.head) == "same"
    )
    synonyms = [
        name
        for name in names
        if lexicon.senses.get(tuple(name.split()), PLAIN).types & ask.intent.types
    ]
    name = max(sorted(synonyms or names), key=names.__getitem__, default="")
    if not name or name == typed:
        return None
    amount = ("at least " * supply.capped) + count_of(names[name], name, lexicon.plural(name))
    text = (
        f"Missing synonym: you stock {amount}{' that fit' * bool(ask.constraints.stated())}, but "
        f"do not call them '{typed}'."
    )
    if synonyms:
        return Cause("synonym", text, f"Add the synonym {typed} = {name}.", typed)
    others = ", ".join(sorted(names, key=lambda other: (-names[other], other))[:3])
    return Cause("synonym", text, f"Add a one-way synonym from {typed} to {others}.", typed)


def _ranked_low(slot: int, fitting: list[int], fetched: int) -> Cause:
    now, best = sum(place < TOP for place in fitting), min(TOP, len(fitting))
    gain = f"raise the fitting products in the top {TOP} from {now} to {best} at most"
    return Cause(
        "ranked_low",
        f"Fetched but ranked low: a fitting product is at position {slot + 1} of {fetched}, below "
        "one that fails. A reranker could "
        f"{gain if best > now else 'move the failing ones to the end'}.",
    )
