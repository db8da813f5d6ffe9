"""Small files and audits for tests to build on."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import searchaudit
from searchaudit.demo.files import shop_files


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def products(*given):
    """Titles or dicts, each with an id made from its title."""
    records = [{"title": item} if isinstance(item, str) else item for item in given]
    return [{"id": record["title"].lower().replace(" ", "-"), **record} for record in records]


def audit(searches, catalog=None, **options):
    """Audit {query: results or snapshot fields}."""
    snapshots = [
        {"query": query, **(shown if isinstance(shown, dict) else {"results": products(*shown)})}
        for query, shown in searches.items()
    ]
    path = catalog and write("catalog.json", products(*catalog))
    return searchaudit.run_audit(snapshots=write("saved.json", snapshots), catalog=path, **options)


def verdict(query, product, check, catalog=None):
    return audit({query: [product]}, catalog).rows[0].hits[0].verdicts.get(check)


def metrics(result):
    return {
        name: e.value for name, e in result.report.engines[result.report.subject].metrics.items()
    }


def findings(result):
    return result.report.engines[result.report.subject].findings


def demo_shop(folder="."):
    for name, content in shop_files().items():
        if name != "searchaudit.toml":
            write(Path(folder, name), content)


def read_report(folder):
    return json.loads(Path(folder, "report.json").read_text(encoding="utf-8"))


def read_rows(folder):
    return [json.loads(line) for line in Path(folder, "queries.jsonl").read_bytes().splitlines()]


@contextmanager
def server(respond):
    """A real HTTP server on loopback. `respond` returns a body, or (status, body, headers).

    It may instead write to `request.handler` itself and return None.
    """
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            request = SimpleNamespace(
                path=url.path,
                params={name: values[0] for name, values in parse_qs(url.query).items()},
                headers=self.headers,
                body=self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(),
                handler=self,
            )
            requests.append(request)
            answer = respond(request)
            if answer is not None:
                status, body, headers = answer if isinstance(answer, tuple) else (200, answer, {})
                content = (body if isinstance(body, str) else json.dumps(body)).encode()
                self.send_response(status)
                for name, value in {"Content-Length": len(content), **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

        def handle_error(self, *_):
            """Clients hang up on purpose in these tests."""

    with Server(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{running.server_port}", requests=requests)
        finally:
            running.shutdown()
