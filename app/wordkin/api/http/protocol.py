"""uvicorn's HTTP protocol, made to disregard upgrades, drop stalled callers and explain a 400."""

import asyncio

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from wordkin.api import problems

STALL_SECONDS = "wordkin.stall_seconds"  # where the application's state holds that setting
_LOOKS = 5  # at a connection, within that time
_SLOWEST = 500  # bytes a second; a caller that sends less is running out of time
_LONGEST_HEAD = 2**18
_INVALID = (
    "This is no valid HTTP request. Percent-encode the query, or use POST if the address is "
    "longer than 64 KB."
)


class Protocol(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._stall_seconds: float = self.app_state[STALL_SECONDS]
        self._patience = self._stall_seconds
        self._received = self._unsent = self._head_size = 0
        self._in_body = False
        self._look_later()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        self._received += len(data)
        if not self._in_body:
            self._head_size += len(data)
        try:
            while data:
                data = self._parse(data)
        except httptools.HttpParserError:
            self._refuse(400, "bad_request", _INVALID)
        if self._head_size > _LONGEST_HEAD:
            self._refuse(400, "bad_request", "The request's headers are longer than 256 KB.")

    def on_headers_complete(self) -> None:
        self._in_body, self._head_size = True, 0
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._in_body, self._patience = False, self._stall_seconds
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def _parse(self, data: bytes) -> bytes:
        """Returns what is still to be parsed.

        The parser stops before the body of a request that offers another protocol, as Java's
        client does. Such a request is read again as though it had made no offer.
        """
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as stop:
            method, version = self.parser.get_method(), self.parser.get_http_version().encode()
            if method == b"CONNECT":
                raise httptools.HttpParserError from None
            lines = [b"%b: %b\r\n" % pair for pair in self.headers if pair[0] != b"upgrade"]
            self.parser = httptools.HttpRequestParser(self)
            head = b"%b %b HTTP/%b\r\n%b\r\n" % (method, self.url, version, b"".join(lines))
            return head + data[stop.args[0] :]
        return b""

    def _look_later(self) -> None:
        self._timer = self.loop.call_later(self._stall_seconds / _LOOKS, self._look)

    def _look(self) -> None:
        """One timer a connection, since one a request would cost `/similar` time."""
        unsent = self.transport.get_write_buffer_size()
        if unsent == self._unsent and (unsent or self._awaits_request()):
            earned = self._received / _SLOWEST - self._stall_seconds / _LOOKS
            self._patience = min(self._patience + earned, self._stall_seconds)
        else:
            self._patience = self._stall_seconds
        self._received, self._unsent = 0, unsent
        if self._patience >= 0:
            self._look_later()
        elif unsent or not (self._head_size or self._in_body) or self._has_answered_early():
            self.transport.abort()
        else:
            self._refuse(408, "request_timeout", "The request stalled before it was complete.")

    def _awaits_request(self) -> bool:
        """Not while the server has work in hand, nor while uvicorn times an idle connection."""
        if self.flow.read_paused or self.timeout_keep_alive_task:
            return False
        return self._in_body or self.cycle is None or self.cycle.response_complete

    def _has_answered_early(self) -> bool:
        return self._in_body and self.cycle.response_started

    def _refuse(self, status: int, code: str, detail: str) -> None:
        problem = problems.problem(status, code, detail)
        body = problem.model_dump_json()
        head = f"HTTP/1.1 {status} {problem.title}\r\ncontent-type: {problems.MEDIA_TYPE}\r\n"
        head += f"content-length: {len(body)}\r\nconnection: close\r\n\r\n"
        if not self.transport.is_closing():
            self.transport.write((head + body).encode())
            self.transport.close()
