"""Is the product for the people that the search names?"""

from searchaudit.checks.interface import PASS, UNKNOWN, Ask, ProductCheck, Result
from searchaudit.language.facts import Facts
from searchaudit.model.product import Variant

_SUITED = {
    "men": {"men", "unisex"},
    "women": {"women", "unisex"},
    "boys": {"boys", "kids"},
    "girls": {"girls", "kids"},
    "kids": {"kids", "boys", "girls"},
    "unisex": {"unisex"},
}
# Shoppers say "girls" for young women too, and unisex goods may come in children's sizes.
_DOUBTFUL = {("girls", "women"), ("boys", "unisex"), ("girls", "unisex"), ("kids", "unisex")}


def _judge(ask: Ask, facts: Facts, _: Variant | None) -> Result:
    wanted = facts.reader.gender(ask.constraints.gender)
    if facts.gender in _SUITED.get(wanted, ()):
        return PASS
    if not facts.gender or wanted in ("", "unisex") or (wanted, facts.gender) in _DOUBTFUL:
        return UNKNOWN
    if facts.title.gender in _SUITED[wanted]:
        return UNKNOWN
    return "fail", f"is for {facts.gender}"


CHECK = ProductCheck(
    "gender",
    failing="for another gender or age",
    problem="Gender is ignored",
    action="Filter on gender when a search names it.",
    applies=lambda ask: ask.constraints.gender,
    judge=_judge,
    shared_by=lambda ask: ask.constraints.gender,
)
