import json
from itertools import combinations
from pathlib import Path

import pytest

import wordkin
from tests.encoders import require_hub
from wordkin.errors import InputError, LimitExceeded

SHOP = Path(__file__).with_name("shop")  # model-written pages and questions
LONG = " ".join(f"Shelf {number} holds jars of plums and pears." for number in range(120))


def lines(name):
    return list(map(json.loads, (SHOP / name).read_text(encoding="utf-8").splitlines()))


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    for page in lines("documents.jsonl"):
        (folder / page["name"]).write_text(page["text"], encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def plain(pages, tmp_path_factory):
    space = wordkin.build(pages, "plain", tmp_path_factory.mktemp("m"), keep_documents=True)
    text = f"{LONG} The quince is under the stairs. {LONG}"
    space.put_documents([{"id": "pantry", "text": text, "metadata": {"room": 1}}])
    return space


@pytest.fixture(scope="module")
def encoded(pages, tmp_path_factory):
    require_hub()
    options = {"keep_documents": True, "prior": "general", "max_vocab": 2000}
    return wordkin.build(pages, "encoded", tmp_path_factory.mktemp("m"), **options)


def test_each_definition_comes_apart_with_its_heading(office):
    found = office.search_passages("what is the default of max_guests", 2).passages
    assert {(*one.headings, one.anchor): one.best_sentence.text for one in found} == {
        ("Settings", "max_guests", "max_guests"): "The default is 100.",
        ("Settings", "spare_beds", "spare_beds"): "Beds kept free, out of max_guests.",
    }


def test_a_short_opening_grows_into_its_subsections(plain):
    best = plain.search_passages("parcels leave our warehouse").passages[0]
    assert best.headings == ["Delivery"] and "Canada" in best.text


@pytest.mark.parametrize("size", [100, 700, 2000, 6000])
def test_passages_have_the_size_and_do_not_overlap(plain, size):
    found = plain.search_passages("quince and plums", 10, size=size).passages
    text = plain.get_document("pantry").text
    assert len(found) > 1 and size - 50 < len(found[0].text)
    assert found[0].best_sentence.text == "The quince is under the stairs."
    for one in found:
        assert text[one.start : one.end] == one.text and len(one.text) <= size
        assert one.start <= one.best_sentence.start < one.best_sentence.end <= one.end
        assert all(text[word.start : word.end] in ("quince", "plums") for word in one.matched)
    assert all(a.end <= b.start or b.end <= a.start for a, b in combinations(found, 2))


def test_a_filter_applies_and_no_passage_means_no_confidence(plain):
    assert plain.search_passages("jars", filter={"room": 1}).passages[0].metadata == {"room": 1}
    none = plain.search_passages("jars", filter={"room": 2})
    assert (none.passages, none.confidence) == ([], 0)


@pytest.mark.parametrize("options", [{"size": 5}, {"size": 10**6}, {"k": 0}, {"k": 1000}])
def test_sizes_out_of_range_are_refused(plain, options):
    with pytest.raises((InputError, LimitExceeded)):
        plain.search_passages("jars", **options)


def quality(space):
    """Right first hits and confident answers, of 20; and confident ones, of 10 with no answer."""
    right = confident = fooled = 0
    for asked in lines("questions.jsonl"):
        answer = space.search_passages(asked["text"], 1)
        right += any(passage.id in asked["pages"] for passage in answer.passages)
        confident += bool(asked["pages"]) and answer.confidence >= 0.5
        fooled += not asked["pages"] and answer.confidence >= 0.5
    return right, confident, fooled


def test_the_floor_on_quality_by_words(plain):
    right, _, fooled = quality(plain)
    assert right >= 7 and fooled <= 3


def test_the_floor_on_quality_with_the_encoders(encoded):
    right, confident, fooled = quality(encoded)
    assert right >= 17 and confident >= 17 and fooled == 0


def test_each_text_route_uses_the_encoder_unless_told_not_to(encoded):
    query, text = "can I get my money back?", "We repay the full price."
    for answer in (
        lambda **options: encoded.search_documents("refund", **options).documents[0],
        lambda **options: encoded.search_passages("refund", **options).passages[0],
        lambda **options: encoded.rank(query, [text], **options).results[0],
        lambda **options: encoded.compare(query, text, **options),
    ):
        shares = answer().shares.model_dump()
        assert shares["encoder"] > 0 and answer(encoder=False).shares.encoder is None
        assert sum(shares.values()) == pytest.approx(answer().score, abs=1e-5)
    assert encoded.embed([text]).vectors == pytest.approx(encoded.encoder.encode([text]), abs=1e-6)
    assert encoded.embed([text], encoder=False).vectors.shape == (1, encoded.manifest.dim)
