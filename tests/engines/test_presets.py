"""Each preset against made-up answers in its vendor's documented shape."""

import json

import pytest
from builders import read_report, read_rows, server, write

from searchaudit.engines.http.preset import preset_names

MUG = {"title": "Mug", "price": 24.9}
ELASTIC = (
    {
        "hits": {"total": {"value": 1}, "hits": [{"_id": "7", "_source": MUG}]},
        "_shards": {"total": 2, "failed": 0},
    },
    {"hits": {"hits": []}, "_shards": {"total": 2, "failed": 1}},
    "/goods/_search",
)
GRAPHQL_ERROR = {"errors": [{"message": "Throttled"}], "data": None}
# A good answer, an error that arrives with HTTP 200, and the path asked.
PRESETS = {
    "algolia": (
        {"hits": [{"objectID": "7", **MUG}], "nbHits": 1, "queryAfterRemoval": "mug <em>tall</em>"},
        {"hits": [], "timeoutHits": True},
        "/1/indexes/goods/query",
    ),
    "elasticsearch": ELASTIC,
    "opensearch": ELASTIC,
    "solr": (
        {"response": {"numFound": 1, "docs": [{"id": "7", "title": ["Mug"], "price": [24.9]}]}},
        {"responseHeader": {"partialResults": True}, "response": {"docs": []}},
        "/solr/goods/select",
    ),
    "typesense": (
        {
            "found": 1,
            "hits": [
                {"document": {"id": "7", **MUG}, "text_match_info": {"num_tokens_dropped": 1}}
            ],
        },
        {"hits": [], "search_cutoff": True},
        "/collections/goods/documents/search",
    ),
    "meilisearch": (
        {
            "estimatedTotalHits": 1,
            "hits": [
                {
                    "id": 7,
                    **MUG,
                    "_rankingScoreDetails": {"words": {"matchingWords": 1, "maxMatchingWords": 2}},
                }
            ],
        },
        {"hits": [{"id": 7, "_rankingScoreDetails": {"skipped": {"order": 0}}}]},
        "/indexes/goods/search",
    ),
    "shopify": (
        {
            "resources": {
                "results": {
                    "products": [{"id": 7, "title": "Mug", "price": "24.900", "variants": []}]
                }
            }
        },
        {"errors": "Unavailable"},
        "/search/suggest.json",
    ),
    "shopify-storefront": (
        {
            "data": {
                "search": {
                    "totalCount": 1,
                    "nodes": [
                        {
                            "id": "7",
                            "title": "Mug",
                            "priceRange": {
                                "minVariantPrice": {"amount": "24.9", "currencyCode": "EUR"}
                            },
                        }
                    ],
                }
            }
        },
        GRAPHQL_ERROR,
        "/api/2026-04/graphql.json",
    ),
    "woocommerce": (
        '<b>Warning</b>: deprecated\n[{"id": 7, "name": "Mug", "type": "simple", "prices": '
        '{"price": "24900", "currency_minor_unit": 3}}]',
        {"code": "rest_error", "message": "No"},
        "/wp-json/wc/store/v1/products",
    ),
    "magento": (
        {
            "data": {
                "products": {
                    "total_count": 1,
                    "items": [
                        {
                            "sku": "7",
                            "name": "Mug",
                            "price_range": {"minimum_price": {"final_price": {"value": 24.9}}},
                        }
                    ],
                }
            }
        },
        GRAPHQL_ERROR,
        "/graphql",
    ),
}


def set_up(name, shop):
    account = 'index = "goods"\napp_id = "APP"\napi_key = "key-123456"\nsearch_fields = ["title"]'
    write(
        "searchaudit.toml",
        f'[engines.shop]\npreset = "{name}"\nurl = "{shop.url}"\nrate = 0\n{account}',
    )


@pytest.mark.parametrize("name", preset_names())
def test_preset(cli, name):
    good, bad, path = PRESETS[name]
    with server(
        lambda request: bad if "broken" in f"{request.params}{request.body}" else good
    ) as shop:
        set_up(name, shop)
        cli(
            "audit",
            "--queries",
            write("q.txt", "tall mug\nbroken"),
            "--format",
            "json",
            "--out",
            "out",
        )
    answered, failed = read_rows("out")
    assert [(hit["id"], hit["title"], hit["price"]) for hit in answered["hits"]] == [
        ("7", "Mug", 24.9)
    ]
    assert bool(answered.get("relaxed")) == (name in ("algolia", "typesense", "meilisearch"))
    assert (failed["status"], shop.requests[0].path) == ("error", path)
    assert read_report("out")["engines"]["shop"]["info"]["surface"]


@pytest.mark.parametrize(
    ("name", "opted_out"),
    [
        ("algolia", lambda r: json.loads(r.body)["analytics"] is False),
        ("typesense", lambda r: r.params["enable_analytics"] == "false"),
        ("meilisearch", lambda r: r.params["analytics"] == "false"),
    ],
)
def test_audit_traffic_stays_out_of_analytics(cli, name, opted_out):
    with server(lambda request: PRESETS[name][0]) as shop:
        set_up(name, shop)
        cli("capture", "--queries", write("q.txt", "mug"), "--out", "saved")
    assert opted_out(shop.requests[0])


def test_a_limited_surface_is_named_and_its_probes_are_skipped(cli):
    catalog = write("c.json", [{"id": n, "sku": f"MUG-{n}", "title": f"Mug {n}"} for n in range(9)])
    with server(lambda request: PRESETS["shopify"][0]) as shop:
        set_up("shopify", shop)
        result = cli("audit", "--catalog", catalog, "--probes", 10, "--out", "out")
    assert "type-ahead" in result.stdout
    assert read_report("out")["engines"]["shop"]["probes"]["sku"]["skipped"]
    assert not any("MUG-" in request.params["q"] for request in shop.requests)
