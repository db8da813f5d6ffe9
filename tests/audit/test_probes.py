from collections import Counter

import pytest
from builders import demo_shop, write

import searchaudit
from benchmarks.planted_faults import Trial, names_it
from searchaudit.demo.catalog import make_items


def test_probes_are_seeded_spread_and_about_buyable_products():
    demo_shop()
    first, second = (
        searchaudit.run_audit(["keyword"], catalog="products.csv", probes=200) for _ in range(2)
    )
    assert [row.query for row in first.rows] == [row.query for row in second.rows]
    assert len(first.rows) == 200
    sold_out = {item.sku for item in make_items() if not item.in_stock}
    assert not sold_out & {row.case.probe.product for row in first.rows}
    assert len({tag for row in first.rows for tag in row.tags}) >= 12
    assert len(Counter(row.family for row in first.rows)) >= 15
    engine = first.report.engines["keyword"]
    assert engine.metrics["clean_search_rate"].value is None
    assert (
        engine.probes["sku"].failed
        == engine.probes["nonsense"].failed
        == engine.probes["case"].failed
        == 0
    )


def test_a_family_that_never_works_says_so():
    demo_shop()
    engine = searchaudit.run_audit(
        lambda text, k: [], catalog="products.csv", probes=100
    ).report.engines["shop"]
    assert f"SKU search: 0 of {engine.probes['sku'].failed} work" in [
        fix.title for fix in engine.fixes
    ]


def test_the_busiest_real_queries_get_variants():
    demo_shop()
    rows = searchaudit.run_audit(
        ["keyword"], catalog="products.csv", queries="search-terms.csv", probes=100
    ).rows
    assert "DRESS" in [row.query for row in rows if row.family == "case"]


def test_a_page_full_of_equally_fitting_products_passes():
    catalog = [{"id": f"m{n}", "title": "Camp Mug"} for n in range(30)]
    result = searchaudit.run_audit(
        lambda text, k: ["m0", "m1", "m2"], catalog=write("c.json", catalog), probes=5, k=3
    )
    assert result.report.engines["shop"].probes["title"].passed == 1


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    catalog = [
        {
            "id": i.sku[3:],
            "sku": f"FL{i.sku[:2:-1]}X",
            "title": i.title,
            "brand": i.brand,
            "gender": i.gender,
            "price": i.price,
            "available": i.in_stock,
        }
        for i in make_items()
    ]
    return Trial(catalog, tmp_path_factory.mktemp("trial"))


@pytest.mark.parametrize(
    "fault",
    [
        "price filter lost",
        "stemming lost",
        "one category missing",
        "stale prices and stock",
        "padding with bestsellers",
        "silent fallback",
    ],
)
def test_the_default_gate_names_a_planted_fault(trial, fault):
    assert names_it(trial.with_fault(fault), fault)


@pytest.mark.parametrize("rerun", [2, 3, 5])
def test_healthy_reruns_pass_with_jitter_and_churn(trial, rerun):
    assert trial.healthy(rerun).failures == ()
