"""Measure the plain install, even where the extras are present. As a script, this is the `psd` command."""

import sys

PSD = [sys.executable, __file__]


def hide_pytorch() -> None:
    """spaCy imports PyTorch wherever it is installed, which costs start-up time and memory."""
    sys.modules["torch"] = None


if __name__ == "__main__":
    hide_pytorch()
    from psd_pipeline.cli import main

    sys.exit(main())
