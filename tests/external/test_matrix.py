import pytest
from builders import products, read_report, read_rows, write

pytestmark = pytest.mark.external


def test_the_matrix_runs_every_built_in_engine_with_a_real_reranker(cli):
    catalog = write(
        "c.json", products("Laptop Lock for Laptop", "Slim Laptop Computer", "Oak Desk")
    )
    result = cli(
        "audit",
        "--matrix",
        "--catalog",
        catalog,
        "--queries",
        write("q.txt", "laptop computer\ndesk"),
        "--out",
        "out",
    )
    engines = read_report("out")["engines"]
    assert list(engines) == ["keyword", "vector", "hybrid", "hybrid-rerank"]
    assert list(engines["hybrid-rerank"]["stage_ms"]) == [
        "parsing",
        "embedding",
        "retrieval",
        "reranking",
    ]
    assert read_rows("out")[-2]["hits"][0]["title"] == "Slim Laptop Computer"
    assert max(map(len, result.stdout.splitlines())) <= 80
