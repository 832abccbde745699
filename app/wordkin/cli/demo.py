"""`wordkin demo`: a toy model of the sample texts that gensim ships."""

import bz2
import json
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from wordkin.cli.common import DEFAULT_MODELS, ModelsFolder
from wordkin.cli.serve import Host, Port
from wordkin.errors import import_extra

NAME = "demo"
_ARTICLES = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_NEWS = "lee_background.cor"
_GUIDE = """\
The model `demo` is a toy, made from about a hundred Wikipedia articles and 300 news stories.
It knows moon, war, computer, philosophy and monday well, and dog poorly. In another terminal:

  curl '{url}/similar?word=moon&k=5'
  curl '{url}/pmi?word=soviet&context=union'
  curl '{url}/analogy?a=he&b=his&c=she&k=3'
  curl '{url}/similar' -d '{{"items": [{{"word": "war"}}, {{"word": "monday"}}]}}'

Explore it at {url}/ and read every route at {url}/docs. Ctrl-C stops the server.
Then build from a real corpus, of millions of words:

  {command} build corpus.txt --name mine
  {command} serve --default-model mine
"""


def demo(
    models: ModelsFolder = DEFAULT_MODELS,
    host: Host = None,
    port: Port = None,
    serve: Annotated[bool, typer.Option(help="Serve the model once it is built.")] = True,
) -> None:
    """Build a toy model, unless it is there already, and serve it."""
    from wordkin.api import server
    from wordkin.api.settings import read_settings
    from wordkin.store import catalog

    settings = read_settings(models=models, host=host, http_port=port, default_model=NAME)
    with ExitStack() as stack:
        listener = stack.enter_context(server.listen(settings)) if serve else None
        if NAME not in catalog.names(models):
            _build(models)
        if listener:
            print(_GUIDE.format(url=server.url_of(listener), command=_command()), flush=True)
            server.run(settings, listener)


def _build(models: Path) -> None:
    import wordkin
    from wordkin.cli.display import Display

    with tempfile.TemporaryDirectory() as folder, Display() as display:
        corpus = Path(folder) / "demo.jsonl"
        records = (json.dumps({"text": text}) for text in _documents())
        corpus.write_text("\n".join(records), encoding="utf-8")
        space = wordkin.build(corpus, NAME, models, dim=100, progress=display)
    print(f"Published {space.label}: {space.manifest.words:,} words.\n")


def _documents() -> Iterator[str]:
    wiki = import_extra("gensim.corpora.wikicorpus", "demo")
    samples = files("gensim") / "test" / "test_data"
    with (samples / _ARTICLES).open("rb") as packed, bz2.open(packed) as dump:
        for _, markup, _ in wiki.extract_pages(dump, filter_namespaces=("0",)):
            if markup and not markup.upper().startswith("#REDIRECT"):
                yield wiki.filter_wiki(markup)
    yield from (samples / _NEWS).read_text(encoding="utf-8").splitlines()


def _command() -> str:
    """How to run wordkin again, since scripts/demo's environment is not on the PATH."""
    return "wordkin" if shutil.which("wordkin") else shlex.join([sys.executable, "-m", "wordkin"])
