"""What the OpenAPI document says of every route: its failures, and the key."""

from typing import Any

from pydantic.json_schema import models_json_schema

from wordkin.api import problems

DESCRIPTION = """Word similarity from your own text.

Every answer names the version that gave it. Errors are RFC 9457 problem documents with a stable
`code`. If the server was given API keys, send one as a bearer token.
"""
_FAILURES = {
    "400": "The request is not valid HTTP, or its address is too long.",
    "401": "The server has API keys, and the request has none of them.",
    "403": "Documents may not be read without a key here, or may not be written by this caller.",
    "404": "An unknown word, document or model.",
    "408": "The request stalled before it was complete.",
    "413": "The body is too large.",
    "422": "A wrong argument, one past a limit, or a question that this model cannot answer.",
    "503": "The pool for heavy requests is full, or the model is not ready. See Retry-After.",
    "507": "The disk is full, or failed. No document was changed.",
}


def complete(document: dict[str, Any], guarded_paths: set[str]) -> dict[str, Any]:
    components = document.setdefault("components", {})
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    _, failures = models_json_schema(
        [(problems.Problem, "validation"), (problems.OpenAIFailure, "validation")],
        ref_template="#/components/schemas/{model}",
    )
    components["schemas"] |= failures["$defs"]
    for replaced in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(replaced, None)
    for path in guarded_paths & document["paths"].keys():
        for method, operation in document["paths"][path].items():
            operation["security"] = [{}, {"key": []}]
            for status in _FAILURES:
                if status != "413" or method in ("post", "put"):
                    operation["responses"][status] = _failure(status, path)
    document["paths"]["/ready"]["get"]["responses"]["503"] = _failure("503", "/ready")
    return document


def _failure(status: str, path: str) -> dict[str, Any]:
    kind, schema = problems.MEDIA_TYPE, "Problem"
    if problems.OPENAI_ROUTES.search(path):
        kind, schema = "application/json", "OpenAIFailure"
    content = {kind: {"schema": {"$ref": f"#/components/schemas/{schema}"}}}
    return {"description": _FAILURES[status], "content": content}
