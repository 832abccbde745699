import itertools
import resource

import pytest
from hypothesis import HealthCheck, settings

import wordkin
from tests.corpora import themed_text

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

# A loaded model holds a descriptor for each mapped file, and fixtures keep dozens of models.
soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
wanted = 8192 if hard == resource.RLIM_INFINITY else min(8192, hard)
resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A file of `tests.corpora.themed_text`."""
    path = tmp_path_factory.mktemp("corpus") / "themes.txt"
    path.write_text(themed_text(), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def models(tmp_path_factory, corpus):
    """A models folder, not to be changed, with one model of `corpus`: "themes".

    It has no terms, as the corpus pairs its adjectives and nouns at random.
    """
    folder = tmp_path_factory.mktemp("shared") / "models"
    wordkin.build(corpus, "themes", folder, dim=16, phrases=False)
    return folder


@pytest.fixture(scope="session")
def space(models):
    return wordkin.load("themes", models)


@pytest.fixture(scope="session")
def build_text(tmp_path_factory):
    """`build_text(text, **options)` gives a Space, with every word kept unless told otherwise."""
    numbers, folder = itertools.count(), tmp_path_factory.mktemp("built")

    def build(text, suffix=".txt", **options):
        name = f"m{next(numbers)}"
        path = folder / f"{name}{suffix}"
        path.write_bytes(text.encode())
        return wordkin.build(path, name, folder / "models", **{"min_count": 1, **options})

    return build
