"""What stands between the network and the game: the key, other sites' pages, and limits on size and rate."""

import secrets
import time
from collections import OrderedDict
from collections.abc import Callable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 8192  # bytes; the longest correction is about a quarter of it
BURST, PER_SECOND = 60, 20  # requests from one address
_MOST_ADDRESSES = 1024
_KEY_LETTERS, _KEY_LENGTH = "abcdefghjkmnpqrstuvwxyz23456789", 16  # 79 bits, and none that look alike

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",  # the address holds the key
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def new_key() -> str:
    return "".join(secrets.choice(_KEY_LETTERS) for _ in range(_KEY_LENGTH))


class RateLimit:
    """A token bucket for each sender."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._buckets: OrderedDict[object, tuple[float, float]] = OrderedDict()

    def allows(self, sender: object) -> bool:
        now = self._clock()
        tokens, then = self._buckets.pop(sender, (BURST, now))
        tokens = min(BURST, tokens + (now - then) * PER_SECOND)
        self._buckets[sender] = (tokens - 1 if tokens >= 1 else tokens, now)
        if len(self._buckets) > _MOST_ADDRESSES:
            self._buckets.popitem(last=False)
        return tokens >= 1


class Guard:
    """Passes on only what is addressed to /KEY/..., judging by the headers alone."""

    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app, self._key = app, key
        self.rate = RateLimit()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if refusal := self._refusal(scope):
            app = PlainTextResponse(refusal[1], refusal[0], {"Connection": "close"})
        await app(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        offered = scope["path"].removeprefix("/").partition("/")[0]
        has_key = secrets.compare_digest(offered.encode(), self._key.encode())
        # Counted apart, so that requests without the key cannot lock out a player at the same address.
        if not self.rate.allows(((scope.get("client") or [""])[0], has_key)):
            return 429, "Too many requests. Wait a moment."
        if not has_key:
            return 404, "No game is shared at this address. Type `share` at the prompt and scan the code."
        if scope["method"] in ("GET", "HEAD"):
            return None
        headers = Headers(scope=scope)
        own = f"http://{headers.get('host')}"
        # A form on another site cannot send JSON, and a script there gives itself away by its origin.
        if headers.get("origin", own) != own or headers.get("content-type") != "application/json":
            return 403, "Only the game's own page may enter anything."
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_BODY:
            return 413, f"A request states its length, of at most {MAX_BODY:,} bytes."
        return None
