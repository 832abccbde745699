"""No text crashes a route or a build. For a long search, set FUZZ_EXAMPLES=1000."""

import json
import os
import shutil
from urllib.parse import quote, urlencode

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

import wordkin
from tests.corpora import themed_text
from tests.routes import choices, examples
from tests.serving import client

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 15))
# Known words lead past the look-ups; the rest is what splitters and normalisers trip over.
FRAGMENTS = [
    *["cat", "Dog", "tea", "the", "I", "Mr", "U.S", "don't", "C++", "3.14", "well-", "http://a.b/"],
    *["\n\n", "\r\n", "...", "İ", "ß", "ﬁ", "ǅ", "e\u0301", "👩\u200d🚀", "水", "น้ำ", "ماء", "<a>"],
    *" .,!?\"'«»()-_/\\#=@%",
    *"\t\n\0\x1b\x1c\x85\xa0\xad\u200b\u2028\u202e\u3000\u3002\u0301\ufeff\ud83d",
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=12).map("".join)
CHOICES = choices()
SENTENCE = "She fed the cat, and he drank the tea."


@pytest.fixture(scope="module")
def http(corpus, models, tmp_path_factory):
    """A model of each kind, since some routes answer only from documents."""
    both = tmp_path_factory.mktemp("any_text")
    shutil.copytree(models / "themes", both / "themes")
    wordkin.build(corpus, "documents", both, recipe="lsa", dim=4, keep_documents=True)
    with client(both, write_keys=["writer"]) as http:
        http.headers["Authorization"] = "Bearer writer"
        yield http


def send(http, request, model):
    if request.method in ("POST", "PUT"):
        body = json.dumps(request.fields | {"model": model})
        return http.request(request.method, request.path, content=body)
    fields = request.fields | {"model": model}
    escaped = {
        name: quote(str(value), "", errors="surrogatepass") for name, value in fields.items()
    }
    query = urlencode(fields, doseq=True, errors="surrogatepass")
    return http.request(request.method, f"{request.path.format(**escaped)}?{query}")


@pytest.mark.parametrize("route", [one for one in examples() if one.places(str)], ids=str)
@settings(max_examples=EXAMPLES)
@given(TEXTS, st.integers(0, 99), st.sampled_from(["themes", "documents"]))
@example("I\u00a0.", 0, "themes")
def test_no_text_crashes_a_route(http, route, text, choice, model):
    """The text stands in one place or in all. Elsewhere are words that the model knows."""
    places = [place for place in route.places(str) if route.value_at(place) not in CHOICES]
    known = route.changed(places, lambda old: SENTENCE if " " in old else "cat")
    for changed in (
        known.changed(places, lambda _: text),
        known.changed(places[choice % (len(places) or 1) :][:1], lambda old: f"{old} {text} {old}"),
    ):
        assert send(http, changed, model).status_code in (200, 404, 422)


@pytest.mark.parametrize(
    "options",
    [
        {"sentence_counts": True, "phrases": 1},
        {"recipe": "lsa", "keep_documents": True, "unit": "paragraph", "language": "de"},
    ],
    ids=["sentences", "documents"],
)
@settings(max_examples=EXAMPLES // 5, phases=[Phase.explicit, Phase.generate])  # shrinking is slow
@given(st.lists(TEXTS, min_size=30, max_size=30), st.sampled_from([".txt", ".jsonl", ".md"]))
@example(["I\u00a0."], ".txt")
def test_no_text_crashes_a_build(tmp_path_factory, options, texts, suffix):
    folder = tmp_path_factory.mktemp("build")
    lines = [*themed_text(4).splitlines(), *texts]
    if suffix == ".jsonl":
        lines = [json.dumps({"text": line}) for line in lines]
    content = "\n".join(lines).replace("\0", "")  # a NUL marks a file as binary
    (folder / f"corpus{suffix}").write_text(content, encoding="utf-8", errors="replace")
    space = wordkin.build(
        folder / f"corpus{suffix}", "m", folder / "models", min_count=1, dim=2, workers=1, **options
    )
    assert all(space.find(word) == at for at, word in enumerate(space.entries))
