"""`wordkin demo`: a model of general English and a little text, built and served."""

import json
import shlex
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from wordkin.cli.common import DEFAULT_MODELS, ModelsFolder
from wordkin.cli.serve import Host, Port
from wordkin.errors import PriorUnavailable

NAME = "demo"
_DIM_WITHOUT_PRIOR = 100  # so little text cannot fill more
_WITH_PRIOR = """\
The model `demo` knows general English from a pretrained encoder, and has counted about a hundred
Wikipedia articles and 300 news stories."""
_WITHOUT_PRIOR = """\
The model `demo` is a toy, made from about a hundred Wikipedia articles and 300 news stories alone.
Once the encoder can be downloaded, `{command} demo --rebuild` adds general English."""
_GUIDE = """
In another terminal:

  curl '{url}/similar?word=moon&k=5'
  curl '{url}/pmi?word=soviet&context=union'
  curl '{url}/analogy?a=he&b=his&c=she&k=3'
  curl '{url}/similar' -d '{{"items": [{{"word": "war"}}, {{"word": "monday"}}]}}'

Explore it at {url}/ and read every route at {url}/docs. Ctrl-C stops the server.
Then try it on your own documents:

  {command} start docs/
"""


def demo(
    models: ModelsFolder = DEFAULT_MODELS,
    host: Host = None,
    port: Port = None,
    serve: Annotated[bool, typer.Option(help="Serve the model once it is built.")] = True,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Even if it is there.")] = False,
) -> None:
    """Build a model of general English, unless it is there already, and serve it."""
    from wordkin.api import server
    from wordkin.api.settings import read_settings
    from wordkin.store import catalog
    from wordkin.store.model import read_manifest

    settings = read_settings(models=models, host=host, http_port=port, default_model=NAME)
    with ExitStack() as stack:
        listener = stack.enter_context(server.listen(settings)) if serve else None
        if rebuild or NAME not in catalog.names(models):
            _build(models)
        if listener:
            has_prior = read_manifest(catalog.locate(models, NAME)).prior
            guide = (_WITH_PRIOR if has_prior else _WITHOUT_PRIOR) + _GUIDE
            print(guide.format(url=server.url_of(listener), command=_command()), flush=True)
            server.run(settings, listener)


def _build(models: Path) -> None:
    import wordkin
    from wordkin.cli.demo_text import documents
    from wordkin.cli.display import Display

    with tempfile.TemporaryDirectory() as folder, Display() as display:
        corpus = Path(folder) / "demo.jsonl"
        records = (json.dumps({"text": text}) for _, text in documents(Path(folder)))
        corpus.write_text("\n".join(records), encoding="utf-8")
        try:
            space = wordkin.build(corpus, NAME, models, prior="general", progress=display)
        except PriorUnavailable as error:
            display.show_warning(str(error))
            display.show_warning("Building the demo from its own text alone.")
            space = wordkin.build(corpus, NAME, models, dim=_DIM_WITHOUT_PRIOR, progress=display)
    print(f"Published {space.label}: {space.manifest.words:,} words.\n")


def _command() -> str:
    """How to run wordkin again, since scripts/demo's environment is not on the PATH."""
    return "wordkin" if shutil.which("wordkin") else shlex.join([sys.executable, "-m", "wordkin"])
