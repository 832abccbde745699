"""Who may write documents, and keeping them private where other machines can reach a server."""

import re
from collections.abc import Iterable
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from wordkin.api.http.middleware import key_digests, offers_key
from wordkin.api.problems import Forbidden, Unauthorized
from wordkin.api.settings import Settings, is_loopback
from wordkin.collection.collection import has_collection
from wordkin.errors import InputError
from wordkin.space import Space

# Routes that show nothing of a kept document. Any other, and so any new one, is held to show them.
_WITHOUT_DOCUMENTS = {
    *("/similar", "/similarity", "/similarity/sets", "/odd-one-out", "/analogy", "/vector"),
    *("/words", "/terms", "/pmi", "/explain", "/collocates", "/collocations"),
    *("/senses", "/disambiguate", "/infer", "/cluster"),
    *("/compare", "/rank", "/expand", "/files/text", "/v1/rerank", "/v1/embeddings"),
    *("/models/{name}", "/v1/models/{name}"),
}
_REFUSAL = (
    "{name} has documents or may be sent some, and this server can be reached beyond localhost "
    "without a key. Set WORDKIN_API_KEYS, or use localhost alone. To let anyone who can reach "
    "the server read them, pass --public-documents or set WORDKIN_PUBLIC_DOCUMENTS=1."
)


def require_write_key(settings: Settings, scope: Scope) -> None:
    if not settings.write_keys:
        raise Forbidden(
            "This server takes no writes. To allow them, start it with WORDKIN_WRITE_KEYS set to "
            "a secret, and send that in the header `Authorization: Bearer KEY`."
        )
    if not offers_key(scope, key_digests(settings.write_keys)):
        is_reader = offers_key(scope, key_digests(settings.api_keys))
        raise (Forbidden if is_reader else Unauthorized)(
            "A write needs one of WORDKIN_WRITE_KEYS, in the header `Authorization: Bearer KEY`. "
            "A key of WORDKIN_API_KEYS only reads."
        )


def serves_documents(settings: Settings, space: Space) -> bool:
    """Whether a request to this version could read documents. Not cached: they may arrive later."""
    return bool(settings.write_keys) or has_collection(space)


def check_start(settings: Settings, spaces: Iterable[Space]) -> None:
    if _lacks_choice(settings) and not is_loopback(settings.host):
        for space in spaces:
            if serves_documents(settings, space):
                raise InputError(_REFUSAL.format(name=space.stored.name))


def check_request(settings: Settings, space: Space, scope: Scope) -> None:
    """For documents that the start did not see: in a new model, or a new or pinned version."""
    if (
        _lacks_choice(settings)
        and scope["route"].path not in _WITHOUT_DOCUMENTS
        and not (is_loopback(settings.host) and _is_local(scope))
        and serves_documents(settings, space)
    ):
        raise Forbidden(_REFUSAL.format(name=space.stored.name))


class AllowedHosts:
    """Refuses every request under another name. "localhost" stands for all of loopback's."""

    def __init__(self, app: ASGIApp, names: Iterable[str]) -> None:
        self._app, self._names = app, set(map(_bare_host, names))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            host = _host_of(scope)
            if host not in self._names and not ("localhost" in self._names and is_loopback(host)):
                raise Forbidden(
                    "This server does not answer to that host name. Use localhost, or allow the "
                    "name with WORDKIN_ALLOWED_HOSTS or `wordkin start --allow-host`."
                )
        await self._app(scope, receive, send)


def _host_of(scope: Scope) -> str:
    return _bare_host(Headers(scope=scope).get("host", "localhost"))


def _bare_host(authority: str) -> str:
    return re.sub(r":\d*$", "", authority).strip("[].").lower()


def _lacks_choice(settings: Settings) -> bool:
    return not (settings.api_keys or settings.public_documents)


def _is_local(scope: Scope) -> bool:
    """Whether a request came to a loopback address, under a loopback name.

    Plain uvicorn listens where its own flags say, which the settings do not know. Another name is
    that of a proxy, or of a web page whose DNS now points here (DNS rebinding).
    """
    try:
        address = ip_address((scope.get("server") or [""])[0])
    except ValueError:  # a Unix socket, or a caller in this process
        return True
    return is_loopback(str(address)) and is_loopback(_host_of(scope))
