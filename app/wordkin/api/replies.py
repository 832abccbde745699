"""A whole request and its whole answer as plain values, which a thread or a process can take."""

import asyncio
from typing import NamedTuple

from starlette.types import ASGIApp, Message, Scope, Send

from wordkin.api.http.bodies import checked_json
from wordkin.api.metrics import WORDS
from wordkin.api.settings import check_limit

_PIECE = 2**18  # bytes of an answer that are sent at a turn of the event loop


class Reply(NamedTuple):
    start: Message
    pieces: list[bytes]
    words: tuple[int, int] | None  # asked and unknown, for the metrics


async def reply_to(app: ASGIApp, scope: Scope, body: list[bytes], max_answer: int) -> Reply:
    unread: list[Message] = []
    if scope["method"] in ("POST", "PUT"):
        # `curl -d` calls its body a form.
        others = [header for header in scope["headers"] if header[0] != b"content-type"]
        scope = {**scope, "headers": [*others, (b"content-type", b"application/json")]}
        unread.append({"type": "http.request", "body": checked_json(body)})
    sent: list[Message] = []

    async def receive() -> Message:
        return unread.pop() if unread else {"type": "http.disconnect"}

    async def send(message: Message) -> None:
        sent.append(message)

    await app(scope, receive, send)
    start, *rest = sent
    answer = b"".join(message.get("body", b"") for message in rest)
    if start["status"] == 200:
        check_limit(len(answer), max_answer, "The answer's size in bytes is", "max_answer")
    pieces = [answer[at : at + _PIECE] for at in range(0, len(answer) or 1, _PIECE)]
    return Reply(start, pieces, scope.get(WORDS))


async def send_reply(reply: Reply, scope: Scope, send: Send) -> None:
    if reply.words:
        scope[WORDS] = reply.words
    await send(reply.start)
    for number, piece in enumerate(reply.pieces, 1):
        more = number < len(reply.pieces)
        await send({"type": "http.response.body", "body": piece, "more_body": more})
        if more:
            await asyncio.sleep(0)
