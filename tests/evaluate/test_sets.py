import pytest
from gensim.test.utils import datapath

from wordkin.errors import InputError
from wordkin.evaluate.analogies import score_analogies
from wordkin.evaluate.questions import Question
from wordkin.evaluate.sets import read_set
from wordkin.evaluate.similarity import score_similarity

PAIRS = [("tea", "coffee", 7.35), ("cat", "car", -0.5), ("007", "spy", 10)]
RATED = "tea coffee 7.35\ncat car -0.5\n007 spy 10\n"
SECTIONS = {
    "family": [Question("boy", "girl", "son", "daughter")],
    "gram1": [Question("one", "1", "two", "2")],
}
QUESTIONS = ": family\nboy girl son daughter\n: gram1\none 1 two 2\n"


@pytest.fixture
def read(tmp_path):
    def read(text, kind=None):
        (tmp_path / "set.txt").write_bytes(text.encode())
        return read_set(tmp_path / "set.txt", kind)

    return read


@pytest.mark.parametrize(
    "saved",
    [
        RATED,
        RATED.replace(" ", "\t").replace("\n", "\r\n"),
        "Word 1,Word 2,Human (mean)\n" + RATED.replace(" ", ","),
        "Ratings\n\n" + RATED.replace(" ", ";").replace(".", ","),
        RATED.replace(" ", "\t").replace("\n", "\t3\t4\t5\n"),
        "word1\tword2\tPOS\tSimLex999\tconc(w1)\n"
        "tea\tcoffee\tN\t7.35\t1\ncat\tcar\tN\t\u22120.5\t2\n007\tspy\tN\t1E1\t3\n",
        ",similarity,word1,word2\n0,7.35,tea,coffee\n1,-.5,cat,car\n2,10,007,spy\n",
    ],
)
def test_rated_pairs_as_they_are_published(read, saved):
    assert read(saved).pairs == read(saved, "similarity").pairs == PAIRS


@pytest.mark.parametrize(
    "saved",
    [
        QUESTIONS,
        "\ufeffOur own analogy questions\r\n" + QUESTIONS.replace("\n", " \r\n\r\n"),
        "# a note\n" + QUESTIONS.replace(" ", "\u00a0").replace(":\u00a0", ": "),
        "a,b,c,d\n: family,,,\nboy,girl,son,daughter\n,,,\n: gram1,,,\none,1,two,2\n",
    ],
)
def test_analogies_as_people_save_them(read, saved):
    assert read(saved).sections == read(saved, "analogy").sections == SECTIONS


def test_phrases_do_not_change_the_kind(read):
    assert read("new york\tcity\t9\nice cream\tcold\t5\n").pairs[0] == ("new york", "city", 9)
    (questions,) = read("new york\tknicks\tboston\tceltics\n").sections.values()
    assert questions == [Question("new york", "knicks", "boston", "celtics")]


def test_naming_the_kind_settles_what_content_cannot(read):
    with pytest.raises(InputError, match="4 columns"):
        read("one 1 two 2\n")
    assert list(read("one 1 two 2\n", "analogy").sections.values()) == [SECTIONS["gram1"]]


def test_published_sets_have_their_known_sizes():
    assert len(read_set(datapath("wordsim353.tsv")).pairs) == 353
    assert len(read_set(datapath("simlex999.txt")).pairs) == 999
    sections = read_set(datapath("questions-words.txt")).sections
    assert (len(sections), sum(map(len, sections.values()))) == (14, 19_544)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no test set"),
        ("Just a line of ordinary text.\n", "holds no test set"),
        (RATED + "a b nan\n", "line 4 has the rating 'nan'"),
        (RATED + "a b 1e999\n", "line 4 has the rating '1e999'"),
        (RATED.replace(" ", ",") + "a,b,7,5\n", "line 4 has 4 cells"),
        (QUESTIONS + "a b c\n", "line 5 should hold four words"),
        ("x y z\nboy girl son daughter\nhe she his her\n", "line 1 should hold four words"),
        (": empty\n", "holds no analogy questions"),
    ],
)
def test_a_bad_set_is_named_with_its_fault(read, text, message):
    with pytest.raises(InputError, match=f"set.txt.*{message}"):
        read(text)


@pytest.mark.parametrize("separator", "\t ")
def test_a_part_of_speech_before_the_rating(read, separator):
    saved = "".join(f"{a} {b} V {rating} NONE\n" for a, b, rating in PAIRS)
    assert read(saved.replace(" ", separator)).pairs == PAIRS


@pytest.mark.parametrize(
    "saved",
    [
        ",type,word1,word2,word3,target\n0,family,boy,girl,son,daughter\n1,gram1,one,1,two,2\n",
        "Tests\r\n\r\nD;A;B;C;Category\r\ndaughter;boy;girl;son;family\r\n;;\r\n2;one;1;two;gram1",
    ],
)
def test_analogies_in_a_table(read, saved):
    assert read(saved).sections == SECTIONS


def test_a_tables_short_row_is_named(read):
    with pytest.raises(InputError, match="line 3 should hold four words"):
        read("type,a,b,c,d\nx,p,q,r,s\nx,p,,r,s\n")


def test_a_folder_of_relations(tmp_path, model_of):
    (tmp_path / "1_Inflections").mkdir()
    (tmp_path / "README.txt").write_text("Words about these files.")
    (tmp_path / "1_Inflections/I01 [plural].txt").write_text("ox\toxen\r\nhen\thens\r\n")
    young = tmp_path / "E06 [young].txt"
    young.write_text("ox\tcalf/steer\nhen\tabsent/oxen/chick\n\n")
    test = read_set(tmp_path)
    assert test.sections["E06 [young]"] == [
        ("ox", "calf", "hen", "absent", ("oxen", "chick")),
        ("hen", "absent", "ox", "calf", ("steer",)),
    ]
    assert read_set(young).sections == {"E06 [young]": test.sections["E06 [young]"]}
    vectors = [[1, 0, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1], [0, 1, 0, 0], [0, 1, 1, 0], [0, 1, 0, 1]]
    score = score_analogies(model_of(["ox", "oxen", "calf", "hen", "hens", "chick"], vectors), test)
    assert (score.syntactic.scored, score.syntactic.add) == (2, 1)
    assert (score.semantic.questions, score.semantic.scored, score.semantic.add) == (2, 1, 1)
    young.write_text("ox\tcalf\nhen\n")
    with pytest.raises(InputError, match=r"young\]\.txt, line 2"):
        read_set(tmp_path)


def test_a_lemmas_tag_is_dropped_unless_the_model_has_it(read, model_of):
    test = read("sun-n star-n 9\nsun-n run-v 1\nstar-n run-v 4\n")
    for words in (["sun", "star", "run"], ["sun-n", "star-n", "run-v"]):
        score = score_similarity(model_of(words, [[1, 0], [2, 1], [0, 1]]), test)
        assert (score.scored, score.spearman) == (3, pytest.approx(1))
