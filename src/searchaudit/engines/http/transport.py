"""Sends requests politely: a rate limit, a deadline, a size limit, and retries with backoff."""

import re
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from threading import Lock
from typing import NamedTuple
from urllib.parse import unquote_plus

import httpx

from searchaudit.engines.interface import SearchFailure
from searchaudit.model.settings import HttpEngineSettings

FIRST_BACKOFF_SECONDS = 0.25
LONGEST_WAIT_SECONDS = 120
_MOST_REDIRECTS = 3
_SIGN_IN = re.compile(r"log-?in|sign-?in|password|oauth|sso|challenge|captcha", re.IGNORECASE)


class Reply(NamedTuple):
    """`page` is where the shop sends the shopper instead of giving results."""

    status: int
    headers: httpx.Headers
    text: str
    latency_ms: float
    page: str = ""


class Retryable(SearchFailure):
    """A failure that may pass. `throttled` ones are the shop pacing us, not the shop failing."""

    def __init__(self, message: str, throttled: bool = False, next_step: str = "") -> None:
        super().__init__(message, next_step)
        self.throttled = throttled


class Transport:
    """Shared by all threads, so that the rate limit and Retry-After hold for the whole run."""

    def __init__(self, settings: HttpEngineSettings) -> None:
        self._settings = settings
        self._client = httpx.Client(
            limits=httpx.Limits(max_keepalive_connections=settings.concurrency)
        )
        self._lock = Lock()
        self._next_turn = 0.0

    def close(self) -> None:
        self._client.close()

    def _wait_for_turn(self) -> None:
        while True:
            with self._lock:
                now = time.monotonic()
                if now >= self._next_turn:
                    self._next_turn = now + (1 / self._settings.rate if self._settings.rate else 0)
                    return
                wait = self._next_turn - now
            time.sleep(wait)

    def send(self, request: httpx.Request, query: str = "") -> Reply:
        """Follows a moved endpoint on the same host only, so credentials never leave it."""
        for _ in range(_MOST_REDIRECTS + 1):
            reply = self._send_once(request)
            if not (300 <= reply.status < 400 and "location" in reply.headers):
                return reply
            try:
                target = request.url.join(reply.headers["location"])
            except httpx.InvalidURL:
                raise SearchFailure("the shop redirects to an invalid address") from None
            shown = str(target.copy_with(query=None, fragment=None, userinfo=b""))
            if _SIGN_IN.search(target.path):
                raise SearchFailure(
                    f"the shop redirects to a login page, {shown}", "Check the key or password."
                )
            keeps_request = target.path.rstrip("/") == request.url.path.rstrip("/")
            keeps_query = bool(query) and f"={query}" in unquote_plus(target.query.decode())
            if query and not (keeps_request or keeps_query or reply.status in (307, 308)):
                return reply._replace(page=shown)
            if not _is_same_site(request.url, target):
                raise SearchFailure(
                    f"the shop redirects to another host, {shown}, where credentials are not sent",
                    "If that is the shop's search, set `url` to it.",
                )
            headers = {name: value for name, value in request.headers.items() if name != "host"}
            request = httpx.Request(
                request.method, target, headers=headers, content=request.content
            )
        raise SearchFailure("the shop redirects in a loop", "Check the engine's `url`.")

    def _send_once(self, request: httpx.Request) -> Reply:
        settings = self._settings
        self._wait_for_turn()
        request.extensions["timeout"] = httpx.Timeout(settings.timeout).as_dict()
        too_slow = f"no whole answer within the timeout of {settings.timeout:g} s"
        body = bytearray()
        start = time.perf_counter()
        try:
            response = self._client.send(request, stream=True)
            try:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > settings.max_response_mb * 1e6:
                        raise SearchFailure(
                            f"the answer is over the limit of {settings.max_response_mb:g} MB"
                        )
                    if time.perf_counter() - start > settings.timeout:
                        raise Retryable(too_slow)
                latency_ms = round((time.perf_counter() - start) * 1000, 3)
            finally:
                response.close()
        except httpx.TimeoutException:
            raise Retryable(too_slow) from None
        except httpx.ConnectError as error:
            problem = f"cannot connect to {request.url.host} ({error})"
            raise Retryable(problem, next_step="Check the `url` and the network.") from None
        except httpx.HTTPError as error:
            raise Retryable(f"the connection failed ({type(error).__name__})") from None
        if response.status_code in (429, 503):
            self._honour_retry_after(response)
        text = body.decode(response.encoding or "utf-8", "replace")
        return Reply(response.status_code, response.headers, text, latency_ms)

    def _honour_retry_after(self, response: httpx.Response) -> None:
        asked = response.headers.get("retry-after") or response.headers.get(
            "ratelimit-retry-after", ""
        )
        try:
            is_number = asked.replace(".", "", 1).isdigit()
            seconds = (
                float(asked)
                if is_number
                else (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds()
            )
        except (TypeError, ValueError):
            return
        if seconds > LONGEST_WAIT_SECONDS:
            raise SearchFailure(
                f"HTTP {response.status_code}: the shop asks us to wait {seconds:,.0f} s",
                "Lower `rate`, and run the same command later to resume.",
            )
        with self._lock:
            self._next_turn = max(self._next_turn, time.monotonic() + seconds)


def _is_same_site(origin: httpx.URL, target: httpx.URL) -> bool:
    upgraded = (origin.scheme, target.scheme, origin.port, target.port) == (
        "http",
        "https",
        None,
        None,
    )
    same = (origin.scheme, origin.port) == (target.scheme, target.port)
    return origin.host == target.host and (same or upgraded)
