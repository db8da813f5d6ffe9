import pytest
from builders import audit, findings, products

MUGS = ["Tall Mug", "Wide Mug", "Camp Mug"]


def checks(query, shown, **options):
    return [finding.check for finding in findings(audit({query: shown}, **options))]


@pytest.mark.parametrize(
    ("query", "shown", "expected"),
    [
        ("mug", MUGS, []),
        ("mug", [], ["zero_results"]),
        ("mug", MUGS[:1], ["thin_results"]),
        ("mug", [*MUGS, "Tall Mug"], ["duplicates"]),
        ("mug", [{"id": str(n), "title": "Mug"} for n in range(3)], []),
        (
            "mug",
            [{"id": str(n), "title": "Mug", "url": f"/products/mug?_pos={n}"} for n in range(3)],
            ["duplicates"],
        ),
        (
            "mug",
            [f"Camp Mug in {color}" for color in ("Red", "Blue", "Green", "Black")],
            ["colorways"],
        ),
        (
            "mug",
            [*MUGS, {"title": "Mugs", "url": "https://shop.example/collections/mugs"}],
            ["non_products"],
        ),
        (
            "mug",
            [
                *MUGS,
                {"title": "Big Mug", "url": "https://shop.example/collections/mugs/products/big"},
            ],
            [],
        ),
        ("mug", {"results": products(*MUGS), "latency_ms": 2500}, ["slow"]),
        ("insulated mug", MUGS, ["relaxation"]),
        ("insulated mug", {"results": products(*MUGS), "relaxed": ["insulated"]}, []),
        ("mug", {"redirect": "/mugs"}, []),
        ("mug", {"error": "HTTP 500"}, None),
    ],
)
def test_each_check(query, shown, expected):
    if expected is None:
        assert [
            f.check for f in findings(audit({query: shown, "jug": ["Jug", "Big Jug", "Milk Jug"]}))
        ] == ["error"]
    else:
        assert checks(query, shown) == expected


def test_silent_relaxation_names_the_word():
    assert "ignores 'insulated'" in findings(audit({"insulated mug": MUGS}))[0].evidence


def test_what_the_query_list_demands():
    assert checks("zzz", MUGS, queries=[{"q": "zzz", "expect_empty": True}]) == [
        "unexpected_results"
    ]
    assert checks("zzz", [], queries=[{"q": "zzz", "expect_empty": True}]) == []
    assert checks("mug", MUGS, queries=[{"q": "mug", "must_have": ["gold-mug"]}]) == ["must_have"]


def test_a_short_page_that_shows_all_there_is_is_not_thin():
    assert checks("mug", MUGS[:1], catalog=[MUGS[0], "Jug"]) == []
