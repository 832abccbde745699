"""The named recipes."""

from wordkin.recipe import Recipe, Reduction, Refinements, Selection, View

_PRESETS = [
    Recipe(
        name="default",
        selection=Selection(phrases=True),
        views=(
            View(
                window=2,
                shape="ramp",
                subsample=1e-5,
                burstiness=0.3,
                weighting="log-ratio",
                shift=1.5,
            ),
            # Names share one grammar, so their documents tell them apart better than it does.
            View(
                window=2,
                direction="positional",
                punctuation=True,
                weighting="log-ratio",
                shift=2,
                scale=0.9,
                name_scale=0.35,
            ),
            View(context="document", weighting="log-ratio", shift=2, scale=0, name_scale=1.3),
        ),
        prose=True,
        reduction=Reduction(
            exponent=0.12, adapt_exponent=True, tolerance=0.01, adapt_tolerance=True
        ),
        refinements=Refinements(
            center=True,
            context_vectors=0.35,
            families=2.5,
            spelling=0.45,
            contrast=0.35,
            name_contrast=1.4,
            contrast_search=0.1,
        ),
        store_weighted=False,
        forms="grouped",
        explain="content",
        opposites=True,
    ),
    Recipe(name="ppmi", views=(View(),)),
    Recipe(
        name="hal",
        views=(View(window=10, shape="ramp", direction="both", weighting="count"),),
        reduction=Reduction(method="variance", dim=200),
        metric="minkowski",
    ),
    Recipe(
        name="coals",
        views=(
            View(window=4, shape="ramp", max_contexts=14_000, open_class=True, weighting="coals"),
        ),
        reduction=Reduction(exponent=0),
    ),
    Recipe(
        name="lsa",
        views=(View(context="document", weighting="log-entropy"),),
        reduction=Reduction(exponent=1),
    ),
    Recipe(name="syntax", views=(View(context="dependency"),)),
]

PRESETS = {recipe.name: recipe for recipe in _PRESETS}
