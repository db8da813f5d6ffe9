import json
from pathlib import Path
from urllib.parse import parse_qs

import pytest
from builders import server, write

SHOWN = [{"name": f"Mug {n}", "price": 9.5} for n in range(5)]


def settings():
    return Path("searchaudit.toml").read_text(encoding="utf-8")


def test_plain_init_writes_valid_settings_and_never_overwrites(cli):
    cli("init")
    cli("validate", "searchaudit.toml")
    assert "--force" in cli("init", code=2).stderr


def test_an_endpoint_is_tried_and_shown(cli):
    with server(lambda request: {"suggestions": SHOWN[:1], "data": {"items": SHOWN}}) as shop:
        result = cli("init", "--url", f"{shop.url}/api?term=mug&size=24&lang=en", input="y\n")
        cli("capture", "--queries", write("q.txt", "jug"), "--out", "saved")
    assert "3. Mug 2, 9.50" in result.stdout
    assert 'hits = "data.items"' in settings()
    assert shop.requests[-1].params == {"term": "jug", "size": "10", "lang": "en"}


def test_saying_no_writes_nothing(cli):
    with server(lambda request: SHOWN) as shop:
        cli("init", "--url", shop.url, input="n\n", code=2)
    assert not Path("searchaudit.toml").exists()


@pytest.mark.parametrize(
    ("preset", "sign", "answer"),
    [
        (
            "shopify",
            '<script src="/cdn/shop/t/1/theme.js">',
            {"resources": {"results": {"products": SHOWN}}},
        ),
        ("woocommerce", '<body class="woocommerce-no-js">', SHOWN),
    ],
)
def test_a_home_page_is_recognised(cli, preset, sign, answer):
    with server(lambda request: f"<html>{sign}" if request.path == "/" else answer) as shop:
        cli("init", "--url", shop.url, "--yes")
    assert f'preset = "{preset}"' in settings()


def test_another_home_page_points_to_curl(cli):
    with server(lambda request: "<html>") as shop:
        assert "--curl" in cli("init", "--url", shop.url, code=2).stderr


@pytest.mark.parametrize(
    "command",
    [
        "curl '{url}/q?api_key=hunter2hunter2' \\\n -H 'Authorization: Bearer tok3n-tok3n' -b "
        "'sid=c00kie-c00kie' -H 'x-note: $(touch ran)' \\\n"
        """ --data-raw $'{{"requests":[{{"params":"query=men\\'s%20mug&hitsPerPage=5"}}],"""
        """"facet":null}}'; touch ran""",
        'curl ^"{url}/q?api_key=hunter2hunter2^" ^\r\n -H ^"Authorization: Bearer tok3n-tok3n^" '
        '^\r\n -b ^"sid=c00kie-c00kie^" ^\r\n'
        " --data-raw "
        '^"^{{^\\^"requests^\\^":^[^{{^\\^"params^\\^":^\\^"query=mug^&hitsPerPage=5^\\^"^}}^]^}}^"',
    ],
    ids=["bash", "windows"],
)
def test_a_copied_request_is_parsed_never_run_and_its_secrets_stay_out(cli, monkeypatch, command):
    with server(lambda request: {"results": [{"hits": SHOWN}]}) as shop:
        result = cli("init", "--curl", write("request.txt", command.format(url=shop.url)), "--yes")
        assert not any(
            secret in settings() + result.output for secret in ("hunter2", "tok3n", "c00kie")
        )
        for name in ("SHOP_API_KEY", "SHOP_AUTHORIZATION", "SHOP_COOKIE"):
            assert name in result.stdout
            monkeypatch.setenv(name, f"from-{name}")
        cli("capture", "--queries", write("q.txt", "tea & cake"), "--out", "saved")
    trial, later = shop.requests
    assert (trial.headers["Authorization"], later.headers["Authorization"]) == (
        "Bearer tok3n-tok3n",
        "Bearer from-SHOP_AUTHORIZATION",
    )
    assert parse_qs(json.loads(later.body)["requests"][0]["params"]) == {
        "query": ["tea & cake"],
        "hitsPerPage": ["10"],
    }
    assert not Path("ran").exists()
