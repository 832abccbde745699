def test_terms_get_rows_beside_their_words(build_text, corpus):
    text = corpus.read_text() + "".join(
        f"the New York {noun}\na {noun} of carbon dioxide gas\nthe {noun} Paris, France\n"
        for noun in ("cat", "dog", "bus", "tea", "harp", "fox", "van", "milk")
    )
    space = build_text(text, phrases=True, phrase_threshold=0.8, min_count=5, dim=8)
    assert {entry for entry in space.entries if " " in entry} == {"new york", "carbon dioxide gas"}
    assert space.count_of(space.id_of("New  York")) == space.count_of(space.id_of("york")) == 8
    tokens = space.terms_in("In New\nYork, new. York")
    assert [token.word for token in tokens] == ["in", "new york", "new", "york"]
