"""Starting a build quickly."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # a build makes several for each word, and few cycles


def load_pipeline() -> None:
    """Load the libraries, and hide their objects from the garbage collector.

    They live as long as the process, and searching them for cycles, then and at exit, takes a
    third of a small build's time.
    """
    gc.disable()
    try:
        import wordkin.pipeline.build  # noqa: F401
        from wordkin.pipeline.runtime import jit

        jit.load_compiler()
    finally:
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()
