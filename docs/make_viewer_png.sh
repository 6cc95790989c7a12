#!/bin/sh
# Remakes viewer.png with the shipped model. Needs chromium on PATH.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python - "$scratch/page.html" <<'PYTHON'
import sys
from pathlib import Path

import spacy

from psd_pipeline import render

nlp = spacy.blank("en")
nlp.add_pipe("roleset")
doc = nlp("On Friday, Maria sold her bicycle to a friend who wanted it. I take a walk in the park.")
Path(sys.argv[1]).write_text(render(doc, page=True), encoding="utf-8")
PYTHON
[ "$(id -u)" = 0 ] && sandbox=--no-sandbox || sandbox=  # Chromium won't start as root without it
chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync $sandbox --user-data-dir="$scratch/profile" --hide-scrollbars \
    --window-size=840,345 --force-device-scale-factor=1.5 \
    --screenshot="$(dirname "$0")/viewer.png" "file://$scratch/page.html"
