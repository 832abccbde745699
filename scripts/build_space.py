"""The same as `wordkin build`."""

import sys

from wordkin.cli.main import main

if __name__ == "__main__":
    main(["build", *sys.argv[1:]])
