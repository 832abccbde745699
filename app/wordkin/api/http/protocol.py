"""uvicorn's HTTP protocol, with a problem document for a request that never reaches the app."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from wordkin.api import problems

_DETAIL = (
    "This is no valid HTTP request. Percent-encode the query, or use POST if the address is "
    "longer than 64 KB."
)


class Protocol(HttpToolsProtocol):
    def send_400_response(self, msg: str) -> None:
        body = problems.problem(400, "bad_request", _DETAIL).model_dump_json()
        head = f"HTTP/1.1 400 Bad Request\r\ncontent-type: {problems.MEDIA_TYPE}\r\n"
        head += f"content-length: {len(body)}\r\nconnection: close\r\n\r\n"
        self.transport.write((head + body).encode())
        self.transport.close()
