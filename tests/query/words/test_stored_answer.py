import pytest

from wordkin.query.words.stored_answer import stored_answer


@pytest.mark.parametrize("options", [{}, {"forms": "all"}, {"recipe": "ppmi"}], ids=str)
def test_a_stored_answer_is_the_json_of_the_full_one(english, build_text, english_text, options):
    space = build_text(english_text, dim=24, **options) if options else english
    for word in [*space.entries, " Cats "]:
        for k in (1, 10):
            assert (
                stored_answer(space, word, k) == space.similar(word, k).model_dump_json().encode()
            )
    assert stored_answer(space, "unheard-of", 10) is None
    assert stored_answer(space, "cat", 100) is None


def test_another_default_metric_has_no_stored_answer(build_text, english_text):
    space = build_text(english_text, recipe="ppmi", dim=8, metric="euclidean")
    assert stored_answer(space, "cat", 3) is None
