"""The pipe `srl`, extended to AllenNLP's archives."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..errors import PsdError
from ..folders import Files
from ..model import Model
from ..pipes import SrlPipe
from .archive import WEIGHTS_FILE, is_archive, read_archive
from .bio import roles_of


class ArchiveSrlPipe(SrlPipe):
    """Takes an archive as well as one of our models, and imports PyTorch only for an archive.

    One class does both because a saved pipeline's config doesn't tell which it has: the path may be gone.
    """

    def load(self) -> Any:
        if isinstance(self._model, str | Path) and is_archive(self._model):
            _require_extra()
            self._model = self.build(read_archive(self._model))
        return super().load()

    def build(self, files: Files) -> Any:
        if WEIGHTS_FILE not in files:
            return super().build(files)
        _require_extra()
        from .tagger import Tagger

        return Tagger(files)

    @property
    def labels(self) -> tuple[str, ...]:
        if not self.is_loaded:
            return ()
        model = self.load()
        if isinstance(model, Model):
            return super().labels
        return roles_of(model.labels)

    def annotate(self, docs: Sequence[Doc], named_tokens: Sequence[int] = ()) -> None:
        model = self.load()
        if isinstance(model, Model):
            super().annotate(docs, named_tokens)
        else:
            from .labeller import label_docs

            label_docs(docs, named_tokens, model, self.run_all, self.threads)


def _require_extra() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise PsdError('An AllenNLP archive needs PyTorch and transformers: pip install "psd-pipeline[allennlp]".')
