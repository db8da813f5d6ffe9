"""Is the product made of a material that was asked for?"""

from searchaudit.checks.interface import PASS, UNKNOWN, Ask, ProductCheck, Result
from searchaudit.language.facts import Facts
from searchaudit.language.lexicon import Lexicon
from searchaudit.model.product import Variant


def is_made_of(lexicon: Lexicon, materials: tuple[str, ...], wanted: str) -> bool:
    return any(wanted in (name, lexicon.material_families[name]) for name in materials)


def _judge(ask: Ask, facts: Facts, _: Variant | None) -> Result:
    lexicon = ask.vocabulary.lexicon
    families, groups = lexicon.material_families, lexicon.material_groups
    wanted = [lexicon.name(material) for material in ask.constraints.materials]
    stated = f" {lexicon.name(facts.product.material)} "
    if any(
        is_made_of(lexicon, facts.materials, name)
        or (name not in families and f" {name} " in stated)
        for name in wanted
    ):
        return PASS
    if any(is_made_of(lexicon, facts.mentioned_materials, name) for name in wanted):
        return UNKNOWN if facts.materials else PASS
    own = {families[name] for name in facts.materials}
    asked = {families.get(name, "") for name in wanted}
    # Satin may be silk, and wool may be merino; but cotton is not linen.
    rivals = [
        name
        for name in facts.materials
        if all(groups[families[name]] == groups.get(f) for f in asked)
    ]
    if not rivals or own & asked:
        return UNKNOWN
    return "fail", f"is {' and '.join(rivals)}"


CHECK = ProductCheck(
    "material",
    failing="of another material",
    problem="Materials are ignored",
    action="Filter or boost on the material when a search names one.",
    applies=lambda ask: ask.constraints.materials,
    judge=_judge,
    shared_by=lambda ask: ask.constraints.materials,
)
