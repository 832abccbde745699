import pytest

from wordkin.errors import InputError
from wordkin.options import make_recipe, with_reading
from wordkin.presets import PRESETS

RECIPE = """\
preset = "ppmi"
min-count = 2
dim = 50

[[views]]
window = 3
shape = "ramp"
"""


@pytest.fixture
def from_file(tmp_path):
    def from_file(text, **options):
        (tmp_path / "mine.toml").write_bytes(text.encode())
        return make_recipe(tmp_path / "mine.toml", **options)

    return from_file


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_found_in_any_case(name):
    assert make_recipe(name) == make_recipe(name.upper(), window=None)
    assert (make_recipe(name).name, make_recipe(name).views) == (name, PRESETS[name].views)


@pytest.mark.parametrize(
    ("options", "preset"),
    [
        ({"min_count": 2, "dim": 10, "window": 3}, "default"),
        ({"weighting": "count"}, "ppmi"),
        ({"dim": "none"}, "ppmi"),
        ({"context": "document"}, "lsa"),
        ({"context": "dependency"}, "syntax"),
    ],
)
def test_options_imply_a_preset(options, preset):
    assert make_recipe(**options).name == preset


def test_options_land_in_their_sections():
    recipe = make_recipe("hal", window=4, dim="none", keep_case=True, text_field="body")
    assert (recipe.views[0].window, recipe.pmi_window, recipe.views[0].shape) == (4, 4, "ramp")
    assert (recipe.reduction.method, recipe.tokenizer.keep_case) == ("none", True)
    assert recipe.reading.text_fields == ("body",)


def test_options_override_the_file_and_the_file_its_preset(from_file):
    recipe = from_file(RECIPE, dim=20)
    assert (recipe.name, recipe.selection.min_count, recipe.reduction.dim) == ("mine", 2, 20)
    assert [(view.window, view.shape) for view in recipe.views] == [(3, "ramp")]
    assert recipe.reduction.exponent == PRESETS["ppmi"].reduction.exponent


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + RECIPE.replace("\n", " # café\r\n"),
        RECIPE.replace("\n", "\r").rstrip(),
        RECIPE.replace("50", '"50"').replace("ppmi", "PPMI").replace("min-count", "min_count"),
    ],
)
def test_recipes_as_people_save_them(from_file, saved):
    assert from_file(saved) == from_file(RECIPE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "sets nothing"),
        ("dim = ", "not valid TOML"),
        ("dim = " + "[" * 5000, "not valid TOML"),
        ("preset = “ppmi”", "curly quotes"),
        ("dim\u00a0= 5", "no-break spaces"),
        ('preset = ""', "no preset ''"),
        ("mincount = 2", "Did you mean min_count"),
        ("[reduction]\ndim = 5", r"table \[reduction\].*top level"),
        ("views = 3", r"\[\[views\]\]"),
        ("[[views]]\nwindow = 2\nmin_count = 2", "min_count is no option of a view"),
        ("window = 0", "window: Input should be greater"),
        ('encoding = 5\nstop_words = "mine.toml"', "--encoding 5 is unknown"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_file_is_named_with_its_fault(from_file, text, message):
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        from_file(text)


@pytest.mark.parametrize(
    ("recipe", "options", "message"),
    [
        ("glove", {}, "no recipe 'glove'.*ppmi"),
        ("gone.toml", {}, "does not exist"),
        ("lsa", {"window": 3}, "has no --window"),
        ("lsa", {"shape": "ramp"}, "describe a window"),
        ("hal", {"dim": "auto"}, "needs the svd"),
        ("hal", {"exponent": 0.5}, "--exponent needs"),
        ("ppmi", {"metric": "kl"}, "--dim none"),
        ("ppmi", {"threshold": 0.9}, "needs --dim auto"),
        ("ppmi", {"reduction": "none", "dim": 5}, "--dim needs a reduction"),
        ("ppmi", {"weighting": "count", "shift": 5}, "belong to pmi"),
        ("ppmi", {"alpha": float("nan")}, "alpha"),
        ("syntax", {"phrases": True}, "break the arcs"),
        (None, {"context": "table", "min_docs": 2}, "holds no text"),
        (None, {"drop_pattern": "("}, "no regular expression"),
        (None, {"id_field": "id", "document": "file"}, "--id-field"),
    ],
)
def test_an_impossible_recipe_is_refused(recipe, options, message):
    with pytest.raises(InputError, match=message):
        make_recipe(recipe, **options)


def test_a_stop_list_lies_beside_its_recipe_and_is_spelt_as_the_corpus(from_file, tmp_path):
    (tmp_path / "stop.txt").write_text("The\nDon’t\ncafe\u0301\ne.g.\n", encoding="utf-8")
    words = from_file('stop_words = "stop.txt"').selection.stop_words
    assert words == ("café", "don't", "e.g", "e.g.", "the")


def test_the_english_list_covers_capitals_where_case_is_kept():
    kept = make_recipe(stop_words="English", keep_case=True).selection.stop_words
    assert {"the", "The", "I", "I'm"} <= set(kept)
    assert "US" not in kept
    assert "The" not in make_recipe(stop_words="english").selection.stop_words


def test_an_update_may_change_only_how_files_are_read():
    assert with_reading(PRESETS["ppmi"], {"encoding": "cp1252"}).reading.encoding == "cp1252"
    with pytest.raises(InputError, match="cannot change min_count"):
        with_reading(PRESETS["ppmi"], {"min_count": 1})
    with pytest.raises(InputError, match="unit"):
        with_reading(PRESETS["ppmi"], {"unit": "page"})
