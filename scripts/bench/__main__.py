"""Usage: python scripts/bench NAME [ARGUMENTS], where `NAME --help` gives the arguments."""

import ast
import runpy
import sys
from pathlib import Path


def main():
    sources = {path: path.read_text() for path in sorted(Path(__file__).parent.glob("[!_]*.py"))}
    benchmarks = {path.stem: path for path, source in sources.items() if "def main(" in source}
    if chosen := benchmarks.get(sys.argv[1] if sys.argv[1:] else None):
        del sys.argv[1]
        return runpy.run_path(str(chosen), run_name="__main__")
    print(__doc__, end="\n\n")
    for name, path in benchmarks.items():
        print(f"  {name:15} {ast.get_docstring(ast.parse(sources[path])).splitlines()[0]}")
    sys.exit(0 if sys.argv[1:] in ([], ["--help"]) else 2)


if __name__ == "__main__":
    main()
