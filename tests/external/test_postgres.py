from pathlib import Path

import pytest
from builders import demo_shop, products, read_report, read_rows, write

pytestmark = pytest.mark.external

SMALL = products(
    *({"title": f"{color} Wrap Dress", "price": 40} for color in ("Red", "Navy", "Black")),
    "Oak Desk",
)


def set_up(postgres, schema, more=""):
    write(
        "searchaudit.toml",
        f'[engines.pg]\ntype = "postgres"\ndsn = "{postgres}"\nschema = "{schema}"\n{more}',
    )


def audit_small(cli, catalog=SMALL, code=0):
    queries = write("q.txt", "dress'; DROP TABLE products; --\nyellow dress under 50")
    return cli(
        "audit",
        "--catalog",
        write("c.json", catalog),
        "--queries",
        queries,
        "--format",
        "json",
        "--out",
        "out",
        code=code,
    )


def execute(postgres, statement):
    # Imported here, so that the quick tests can be collected without the postgres extra.
    import psycopg

    with psycopg.connect(postgres, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def test_it_matches_the_embedded_hybrid(cli, postgres):
    demo_shop()
    set_up(postgres, "demo")
    cli(
        "audit",
        "--engine",
        "pg",
        "--engine",
        "hybrid",
        "--catalog",
        "products.csv",
        "--queries",
        "search-terms.csv",
        "--labels",
        "labels.csv",
        "--out",
        "out",
    )
    ours, embedded = (engine["metrics"] for engine in read_report("out")["engines"].values())
    assert ours["ndcg@10"]["value"] == pytest.approx(embedded["ndcg@10"]["value"], abs=0.05)
    assert (ours["price_violation_rate"]["value"], ours["error_rate"]["value"]) == (0, 0)
    assert execute(
        postgres,
        "SELECT count(*) FROM pg_indexes WHERE schemaname = 'demo' AND indexdef LIKE '%hnsw%'",
    ) == [(1,)]
    assert not [file for file in Path("out").rglob("*.*") if b"pa55word" in file.read_bytes()]


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM small.products WHERE position = 0",
        "UPDATE small.products SET price = 1",
        "TRUNCATE small.passages",
        "DROP TABLE small.products",
    ],
)
def test_a_stale_table_is_caught(cli, postgres, damage):
    set_up(postgres, "small")
    audit_small(cli)
    assert "loaded again" not in audit_small(cli).stderr
    execute(postgres, damage)
    set_up(postgres, "small", "reload = false")
    audit_small(cli, code=3)
    set_up(postgres, "small")
    assert "loaded again" in audit_small(cli).stderr
    row = read_rows("out")[1]
    assert (len(row["hits"]), row["relaxed"], row["backend"]) == (3, ["colors"], "postgres")


def test_a_changed_catalog_is_loaded_in_one_transaction(cli, postgres, monkeypatch):
    set_up(postgres, "whole")
    audit_small(cli)
    with monkeypatch.context() as patch:
        patch.setattr("searchaudit.engines.postgres_store._INDEX", "SELECT 1 / 0")
        audit_small(cli, SMALL[:2], code=3)
    assert execute(postgres, "SELECT count(*) FROM whole.products") == [(4,)]
    assert "4 rows for 2 products" in audit_small(cli, SMALL[:2]).stderr


def test_a_schema_that_it_did_not_make_is_left_alone(cli, postgres):
    execute(postgres, "CREATE SCHEMA theirs; CREATE TABLE theirs.products AS SELECT 1 AS id")
    set_up(postgres, "theirs")
    assert "did not make it" in audit_small(cli, code=2).stderr
    assert execute(postgres, "SELECT * FROM theirs.products") == [(1,)]


def test_a_refused_login_shows_no_password(cli, postgres):
    set_up(postgres.replace("audit:", "stranger:"), "any")
    assert "pa55word" not in audit_small(cli, code=3).output
