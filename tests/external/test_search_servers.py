import json
import time

import httpx
import pytest
from builders import demo_shop, read_report, read_rows, write

from searchaudit.demo.catalog import make_items

pytestmark = pytest.mark.external

DOCUMENTS = [
    {"id": i.sku, "title": i.title, "brand": i.brand, "price": i.price, "available": i.in_stock}
    for i in make_items()
]


def audit_demo_shop(cli, engine, code=0):
    demo_shop()
    write("searchaudit.toml", f"[engines.shop]\nrate = 0\n{engine}")
    return cli(
        "audit",
        "--catalog",
        "products.csv",
        "--queries",
        "search-terms.csv",
        "--probes",
        60,
        "--format",
        "json",
        "--out",
        "out",
        code=code,
    )


def check_report():
    report = read_report("out")
    shop = report["engines"]["shop"]
    assert (
        shop["counts"]["error"],
        shop["metrics"]["stale_rate"]["value"],
        shop["probes"]["title"]["failed"],
    ) == (0, 0, 0)
    rows = {row["query"]: row for row in read_rows("out")}
    assert [hit["verdicts"]["topic"] for hit in rows["hoodie"]["hits"]] == ["pass"] * 10
    assert rows["umbrella"]["status"] == "zero"
    return report, rows


def test_meilisearch(cli, meilisearch, monkeypatch):
    with httpx.Client(
        base_url=meilisearch, headers={"Authorization": "Bearer test-master-key-0123"}
    ) as admin:
        task = admin.post("/indexes/goods/documents", json=DOCUMENTS).json()["taskUid"]
        for _ in range(300):
            if admin.get(f"/tasks/{task}").json()["status"] == "succeeded":
                break
            time.sleep(0.2)
        engine = (
            f'preset = "meilisearch"\nurl = "{meilisearch}"\nindex = "goods"\napi_key = '
            f'"${{MEILI_KEY}}"'
        )
        monkeypatch.setenv("MEILI_KEY", "the-wrong-key")
        assert "HTTP 403" in audit_demo_shop(cli, engine, code=3).stderr
        monkeypatch.setenv("MEILI_KEY", "test-master-key-0123")
        audit_demo_shop(cli, engine)
        check_report()
        admin.patch("/experimental-features", json={"scoreDetails": True})  # needed before 1.7
    audit_demo_shop(cli, engine)
    assert check_report()[1]["dress under 60"]["relaxed"] == ["words"]


def test_opensearch(cli, opensearch):
    lines = (
        json.dumps(part)
        for document in DOCUMENTS
        for part in ({"index": {"_id": document["id"]}}, document)
    )
    headers = {"Content-Type": "application/x-ndjson"}
    httpx.post(
        f"{opensearch}/goods/_bulk?refresh=true",
        content="\n".join(lines) + "\n",
        headers=headers,
        timeout=120,
    ).raise_for_status()
    engine = f'preset = "opensearch"\nurl = "{opensearch}"\nindex = "{{}}"'
    audit_demo_shop(cli, engine.format("goods"))
    assert check_report()[1]["hoodie"]["total"] == 70
    assert "HTTP 404" in audit_demo_shop(cli, engine.format("absent"), code=3).stderr
    assert "no index matches" in audit_demo_shop(cli, engine.format("absent-*"), code=3).stderr
