"""A live search API: asks, retries, pages, and turns each answer into a snapshot."""

import json
import re
import time
from collections.abc import Callable, Mapping
from typing import Any

import httpx
import msgspec
from msgspec import structs

from searchaudit.engines.http.preset import with_preset
from searchaudit.engines.http.request import RequestTemplate
from searchaudit.engines.http.response import Page, ResponseMapping
from searchaudit.engines.http.transport import FIRST_BACKOFF_SECONDS, Reply, Retryable, Transport
from searchaudit.engines.interface import Engine, SearchFailure
from searchaudit.engines.secrets import Secrets, is_secret_name
from searchaudit.inputs.snapshots import error_text
from searchaudit.model.identity import digest
from searchaudit.model.product import Product
from searchaudit.model.query import Constraints, Query
from searchaudit.model.settings import HttpEngineSettings
from searchaudit.model.snapshot import EngineInfo, Snapshot

_BROKEN = object()
_MOST_PAGES = 50
_THROTTLED_RETRIES = 2
_JSON_AFTER_NOISE = re.compile(r'^(?:\[\s*(?:\{"|\])|\{\s*").*', re.MULTILINE | re.DOTALL)
_REFUSALS = {
    401: "Check the key or password.",
    403: "Check the key, and that the shop lets this machine search.",
    404: "Check the engine's `url` and index name.",
    405: "Check the engine's `method`.",
}


class HttpEngine(Engine):
    """Latency is that of the first page's answering request, without waits or retries."""

    def __init__(
        self, given: HttpEngineSettings, environment: Mapping[str, str] | None = None
    ) -> None:
        self._settings = settings = with_preset(given)
        self._secrets = Secrets(environment)
        self._template = RequestTemplate(settings, self._secrets)
        self.mapping = ResponseMapping(settings)
        self._transport = Transport(settings)
        self._pages = _MOST_PAGES if self._template.uses("page", "offset", "cursor") else 1
        self.concurrency = settings.concurrency
        blank = self._template.build("", 1, 0, 0, "", Constraints())
        self.endpoint = digest(self._secrets.mask(f"{blank.url} {blank.content!r}"))
        self.info = EngineInfo(
            type=settings.preset or "http",
            surface=settings.surface,
            caveat=settings.caveat,
            host=self._secrets.mask(self._template.host),
            skip_probes=tuple(settings.skip_probes),
            settings=self._public_settings(given),
        )

    def _public_settings(self, given: HttpEngineSettings) -> dict[str, str]:
        """Hashes of what shapes the answers: enough to name what changed, and no secret."""
        pacing = {"rate", "concurrency", "timeout", "retries", "max_response_mb"}
        stated = given.model_dump(mode="json", exclude_defaults=True, exclude=pacing)
        return {
            key: digest(self._secrets.mask(json.dumps(value, sort_keys=True)), 8)
            for key, value in stated.items()
            if not is_secret_name(key)
        }

    def close(self) -> None:
        self._transport.close()

    def search(self, query: Query, k: int) -> Snapshot:
        try:
            return self._search(query, k)
        except SearchFailure as failure:
            raise SearchFailure(self._secrets.mask(str(failure)), failure.next_step) from None

    def _search(self, query: Query, k: int) -> Snapshot:
        settings = self._settings
        size = min(k, settings.page_size or k)
        handed: dict[str, Any] = {
            n: v for n, v in query.filters.stated().items() if n in settings.filters
        }
        filters = Constraints(**handed)
        products: list[Product] = []
        pages: list[Page] = []

        def request() -> httpx.Request:
            cursor = pages[-1].cursor if pages else ""
            return self._template.build(
                query.text, size, len(pages), len(products), cursor, filters
            )

        page, latency_ms, retries = self._ask(request, query.text)
        while True:
            pages.append(page)
            products += page.products
            if (
                len(products) >= k
                or len(pages) == self._pages
                or not self._has_more(page, len(products), size)
            ):
                break
            page = self._ask(request, query.text)[0]
            if page.products == pages[-1].products:  # the server ignores paging
                break
        first = pages[0]
        snapshot = Snapshot(
            query.text,
            tuple(products),
            total=first.total,
            backend=first.backend,
            relaxed=tuple(dict.fromkeys(name for page in pages for name in page.relaxed)),
            redirect=first.redirect,
            latency_ms=latency_ms,
            retries=retries,
        )
        return structs.replace(snapshot, filters=filters) if handed else snapshot

    def _has_more(self, page: Page, fetched: int, size: int) -> bool:
        if not page.products or (self._settings.cursor and not page.cursor):
            return False
        if page.total is not None:
            return fetched < page.total
        return not self._settings.page_size or len(page.products) >= size

    def _ask(self, request: Callable[[], httpx.Request], text: str) -> tuple[Page, float, int]:
        """A page, its latency, and how many times the shop failed before giving it."""
        attempts = failures = 0
        while True:
            try:
                reply = self._transport.send(request(), text)
                if not self._declines_option(reply):
                    return self._page(reply), reply.latency_ms, failures
            except Retryable as failure:
                attempts += 1
                failures += not failure.throttled
                retries = self._settings.retries
                if attempts > retries + (
                    _THROTTLED_RETRIES if failure.throttled and retries else 0
                ):
                    raise
                time.sleep(min(30, FIRST_BACKOFF_SECONDS * 2 ** (attempts - 1)))

    def _declines_option(self, reply: Reply) -> bool:
        """Whether an older server refused a key that we can do without."""
        refused = {
            key
            for key, sign in self._settings.optional.items()
            if reply.status == 400 and sign.lower() in reply.text.lower()
        } - self._template.declined
        if refused:
            self._template.declined |= refused
            self.warnings += (
                f"The server does not accept {', '.join(sorted(refused))}, so it cannot declare "
                "the words that it drops.",
            )
        return bool(refused)

    def _page(self, reply: Reply) -> Page:
        if reply.page:
            return Page([], None, "", (), self._secrets.mask(reply.page), "")
        text = self._secrets.mask(reply.text).lstrip("\ufeff \r\n\t")
        document = _parse(text)
        if reply.status >= 300:
            detail = error_text(document) if document is not _BROKEN else ""
            message = f"HTTP {reply.status}" + (f": {detail[:200]}" if detail else "")
            if reply.status in (408, 429) or reply.status >= 500:
                raise Retryable(message, throttled=reply.status == 429)
            raise SearchFailure(message, _REFUSALS.get(reply.status, ""))
        if document is _BROKEN and text.startswith("<"):
            raise SearchFailure(
                "the answer is an HTML page, such as a login page, and not JSON",
                "Check that `url` is the search API and that the shop has no password page.",
            )
        if document is _BROKEN:
            raise Retryable("the answer is not valid JSON")
        return self.mapping.read(document, reply.headers.get(self._settings.total_header, ""))


def _parse(text: str) -> Any:
    """WordPress plugins can print warnings above the JSON, so those are passed over."""
    after_noise = _JSON_AFTER_NOISE.search(text) if text[:1] not in "{[" else None
    for candidate in (text, *([after_noise.group()] if after_noise else [])):
        try:
            return msgspec.json.decode(candidate)
        except (msgspec.DecodeError, RecursionError):
            continue
    return _BROKEN
