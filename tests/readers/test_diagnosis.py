import textwrap

import pytest

from tests.corpora import themed_text
from wordkin.readers.diagnosis import diagnose
from wordkin.recipe import Reading

SENTENCES = [line for line in themed_text(20).splitlines() if line]
PARAGRAPHS = [" ".join(SENTENCES[start : start + 10]) for start in range(0, 200, 10)]
WRAPPED = [line for paragraph in PARAGRAPHS for line in textwrap.wrap(paragraph, 72)]


@pytest.mark.parametrize(
    ("lines", "remedy"),
    [
        (WRAPPED, "--unit paragraph"),
        (["我们今天下午在图书馆里看书。", "他喜欢喝很热的绿茶。"], "--language zh"),
        (["わたしは毎朝コーヒーを飲みます。"], "--language ja"),
        (["ภาษาไทยเป็นภาษาที่ง่าย"], "--language th"),
        (['{"text": "a b"}', '{"text": "c"}'], "--format jsonl"),
        (["# text = Go", "1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_"], "--format conllu"),
        (["word,context,count", "tea,hot,3", "tea,cup,2"], "--context table"),
    ],
)
def test_a_file_read_the_wrong_way_gets_one_warning_with_the_remedy(lines, remedy):
    (warning,) = diagnose(lines, Reading(unit="line"))
    assert remedy in warning


@pytest.mark.parametrize(
    "lines",
    [
        SENTENCES,
        PARAGRAPHS,
        [sentence.rstrip(".") for sentence in SENTENCES],
        ["我们 今天 下午 在 图书馆 里 看 书 。"],
        ["The People's Republic of China (中华人民共和国) was founded in 1949."],
        ["# A heading"],
        [],
    ],
)
def test_ordinary_text_gets_none(lines):
    assert list(diagnose(lines, Reading(unit="line"))) == []


def test_the_remedy_silences_the_warning():
    assert list(diagnose(WRAPPED, Reading(unit="paragraph"))) == []
    assert list(diagnose(["我们今天下午在图书馆里看书。"], Reading(language="zh"))) == []


def test_wrapped_text_is_read_by_paragraph_or_else_gets_the_warning(build_text):
    manifest = build_text("\n".join(WRAPPED), dim="none").manifest
    assert manifest.corpus.units == 1 and not manifest.warnings
    (warning,) = build_text("\n".join(WRAPPED), dim="none", unit="line").manifest.warnings
    assert "looks hard-wrapped" in warning
