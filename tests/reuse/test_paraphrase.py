import shutil
import zlib

import numpy as np
import pytest
import regex

import wordkin
from tests.encoders import require_hub
from tests.reuse_texts import BEES, BREAD, CHESS, LIGHTHOUSE, PARAPHRASE, READING, SAME_TOPIC
from wordkin.arrays import unit
from wordkin.cli.main import main
from wordkin.collection.collection import collection_of
from wordkin.encoder import pretrained
from wordkin.encoder.encoders import Encoder, TokenStates
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.readers.document import plain_document

RESTATED = " ".join(PARAPHRASE)
SYNONYMS = """
    trio:three ships:colliers down:sank one:single season:winter beacon:lighthouse erected:built
    rocky:granite shoal:reef conditions:weather permitted:allowed crew:keepers paddle:rowed
    dinghy:boat land:ashore kerosene:paraffin meal:flour huge:enormous optic:lens rotated:turned
    pool:bath quicksilver:mercury spring:clockwork mechanism:motor cranked:wound manually:hand
    gale:storm breaker:wave ripped:tore warning:fog gong:bell mount:bracket bottom:lower
    stockroom:storeroom swamped:flooded final:last attendant:keeper departed:left cat:tomcat
    chopper:helicopter journals:logbooks orange:ginger machines:automation
"""


class Thesaurus:
    """An encoder to which synonyms are one word. `common` is added to all, to raise its cosines."""

    id, dim = "thesaurus", 256
    meanings = dict(pair.split(":") for pair in SYNONYMS.split())  # noqa: RUF012

    def __init__(self, common=0):
        self.common, self.read = common, []

    def token_states(self, texts, threads=1):
        self.read += texts
        return [self.states(list(regex.finditer(r"\w+", text.lower()))) for text in texts]

    def states(self, words):
        seeds = [zlib.crc32(self.meanings.get(word[0], word[0]).encode()) for word in words]
        states = np.array([np.random.default_rng(n).normal(size=self.dim) for n in seeds], "f")
        states[:, 0] += self.common
        return TokenStates(np.array([word.span() for word in words]), states, unit(states.sum(0)))

    def encode(self, texts, role, threads):
        return np.array([one.vector for one in self.token_states(texts)])


@pytest.fixture
def reader(models, tmp_path):
    space = wordkin.load("themes", shutil.copytree(models, tmp_path / "models"))
    vars(space)["encoder"] = Thesaurus()
    return space


def sentence_pairs(passage, text, source):
    return [
        (text[one.start : one.end], source[one.source_start : one.source_end])
        for one in passage.sentences
    ]


@pytest.mark.parametrize("common", [0, 10], ids=["low cosines", "high cosines"])
def test_a_paraphrase_is_found_amid_other_text_sentence_by_sentence(reader, common):
    reader.encoder.common = common
    essay, source = f"😀 {BREAD} {RESTATED} {CHESS}", f"{BEES} {READING}"
    found = reader.reuse(essay, [source])
    (passage,) = found.passages
    assert (passage.kind, passage.text, passage.source_text) == ("paraphrased", RESTATED, READING)
    assert sentence_pairs(passage, essay, source) == list(zip(PARAPHRASE, LIGHTHOUSE, strict=True))
    assert found.score == found.paraphrased == found.sources[0].paraphrased > found.verbatim == 0
    assert reader.reuse(f"{BREAD} {SAME_TOPIC}", [source]).passages == []


def test_the_real_encoder_tells_a_paraphrase_from_the_same_topic(reader):
    require_hub(location := pretrained.general("en").passages)
    vars(reader)["encoder"] = Encoder.load(pretrained.fetch(location))
    found = reader.reuse_batch([RESTATED, SAME_TOPIC], [READING])
    assert [share.paraphrased for share in found.texts] == [1, 0]


def test_without_an_encoder_or_if_declined_the_answer_says_so(space, reader):
    for found in (
        space.reuse(RESTATED, [READING]),
        reader.reuse(RESTATED, [READING], paraphrases=False),
    ):
        assert (found.score, found.paraphrases_checked) == (0, False)
    assert reader.encoder.read == []


@pytest.mark.parametrize("sentences", [PARAPHRASE[:2], PARAPHRASE[::-1]], ids=["two", "unordered"])
def test_it_takes_a_run_of_three(reader, sentences):
    assert reader.reuse(" ".join([BEES, *sentences]), [READING]).passages == []


def test_a_sentence_split_in_two_is_one_pair(reader):
    split = PARAPHRASE[3].replace(", and the", ". The")
    essay = RESTATED.replace(PARAPHRASE[3], split)
    (passage,) = reader.reuse(essay, [READING]).passages
    assert sentence_pairs(passage, essay, READING)[3] == (split, LIGHTHOUSE[3])


def test_a_copy_keeps_its_kind_and_skipped_sentences_stay_unmarked(reader):
    essay = " ".join(
        [*PARAPHRASE[:2], CHESS.split(". ")[0] + ".", PARAPHRASE[3], PARAPHRASE[4], BEES]
    )
    found = reader.reuse(essay, [READING, BEES])
    assert [(one.kind, one.source_text) for one in found.passages] == [
        ("paraphrased", " ".join(LIGHTHOUSE[:2])),
        ("paraphrased", " ".join(LIGHTHOUSE[3:])),
        ("verbatim", BEES),
    ]
    assert found.verbatim + found.paraphrased == pytest.approx(found.score, abs=1e-5)


def test_what_is_ignored_or_ones_own_may_be_paraphrased(reader):
    assert reader.reuse_batch([RESTATED, READING], ignore=READING).pairs == []
    assert reader.reuse(RESTATED, [READING], ignore=READING).passages == []
    own = [{"text": text, "author": "ada"} for text in (RESTATED, READING)]
    assert reader.reuse_batch(own).pairs == []
    assert reader.reuse_batch([RESTATED, READING]).pairs[0].paraphrased == 1


def test_what_both_took_from_a_source_makes_no_pair(reader):
    found = reader.reuse_batch([RESTATED, READING], [READING])
    assert {(pair.text, pair.source_in) for pair in found.pairs} == {(0, "sources"), (1, "sources")}


def test_what_many_say_alike_is_the_common_account_unless_they_are_copies(reader):
    versions = [
        READING.replace(". ", f" {word}. ") for word in ["too", "then", "so", "also", "thus"]
    ]
    assert reader.reuse(RESTATED, versions[:2]).score == 1
    assert reader.reuse(RESTATED, [READING] * 5).score == 1
    assert reader.reuse(RESTATED, versions).score == 0


@pytest.mark.parametrize("nothing", ["", "?!", "the", "\ud800 a", "Of it. To be. As is. " * 3])
def test_texts_with_little_or_nothing(reader, nothing):
    assert reader.reuse(nothing, [READING], ignore=[nothing]).score == 0
    assert reader.reuse_batch([nothing, RESTATED, nothing], [nothing]).texts[1].score == 0


def test_the_archive_is_searched_by_meaning_and_no_sentence_is_encoded_twice(reader):
    documents = {"guide": f"{CHESS}\n\n{READING}", "bees": BEES}
    entries = [(id, plain_document(text)) for id, text in documents.items()]
    collection_of(reader, create=True).put(entries, reader.encoder)
    reader.encoder.read.clear()
    (passage,) = reader.reuse(f"{BREAD} {RESTATED}", archive=True).passages
    assert (passage.source_id, passage.source_text) == ("guide", READING)
    assert len(set(reader.encoder.read)) == len(reader.encoder.read)
    assert reader.reuse({"text": RESTATED, "kept": "guide"}, archive=True).passages == []
    assert reader.reuse("", archive=True).passages == []
    found = reader.reuse_batch([RESTATED, " " * 100_000, SAME_TOPIC], archive=True)
    assert [(pair.text, pair.source_id, pair.paraphrased) for pair in found.pairs] == [
        (0, "guide", 1)
    ]


def test_the_report_sets_sentences_side_by_side_and_calls_them_weaker(
    models, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(LoadedModel, "encoder", Thesaurus())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "essay.txt").write_text(RESTATED)
    (tmp_path / "guide.txt").write_text(READING)
    options = ["--sources", "guide.txt", "--report", "out.html", "--models", str(models)]
    with pytest.raises(SystemExit):
        main(["reuse", "essay.txt", *options])
    page = (tmp_path / "out.html").read_text()
    assert "weaker evidence" in page
    assert "weaker evidence" in capsys.readouterr().out
    rows = [row for row in page.split("<tr>") if 'class="paraphrased"' in row][1:]
    for row, own, theirs in zip(rows, PARAPHRASE, LIGHTHOUSE, strict=True):
        assert own in row
        assert theirs in row
