"""The text of a file that comes in the request, read as the command line reads it."""

import base64

from fastapi import APIRouter, Request
from pydantic import Field

from wordkin.api.handling import Body, ModelName, begin, example
from wordkin.errors import InputError
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.readers.sources import EncodingErrors, Source, check_encoding
from wordkin.readers.texts import read_file_text

router = APIRouter(tags=["texts"])


class FileBody(Body):
    model_config = example(
        {"name": "essay.html", "content": "PHA+QSA8Yj5ib2xkPC9iPiBzdGFydC48L3A+"}
    )

    name: str = Field(
        min_length=1, max_length=255, description="Its suffix tells the format. It is no path."
    )
    content: str = Field(description="The file's bytes, in base64.")
    encoding: str = Field(default="utf-8", max_length=100, description="As `--encoding`.")
    encoding_errors: EncodingErrors = Field(default="strict", description="As `--encoding-errors`.")


class TextOfFile(Answer):
    prose: str = Field(description="What `wordkin reuse` checks: the text, without its markup.")
    replaced: int = Field(description="How many characters could not be decoded.")
    caveat: str | None = Field(description="What was left unread, if anything was.")


@router.post("/files/text", summary="Read the text of a file")
async def post_file_text(request: Request, body: FileBody, model: ModelName = None) -> TextOfFile:
    """From plain text, Markdown, reST, HTML, Word or PDF, for the routes that take texts."""
    call = await begin(request, model, body.model)
    answer = await call.heavy(_read, body)
    call.check(texts=[answer.prose])
    return answer


def _read(model: LoadedModel, file: FileBody) -> TextOfFile:
    check_encoding(file.encoding)
    try:
        content = base64.b64decode("".join(file.content.split()), validate=True)
    except ValueError:
        raise InputError("content is not base64. Send the file's bytes in that encoding.") from None
    source = Source(file.name, file.name, content=content)
    read = read_file_text(source, file.encoding, file.encoding_errors, model.language.code)
    return TextOfFile(
        model=model.label, prose=read.prose, replaced=read.replaced, caveat=read.caveat
    )
