"""A PropBank model: an inventory, the frameset classifiers and, except in the paper's models, an encoder."""

from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from .aliases import AliasIndex
from .classifiers import CLASSIFIERS_FILE, Classifiers
from .encoder import WORDS_FILE, Encoder
from .errors import ModelError
from .features import FeatureSet
from .folders import DEFAULT_MODEL, MANIFEST, Files, find_model, read_folder, read_manifest, write_folder
from .inventory import INDEX_FILE, Inventory
from .labeller import Labeller
from .senses import SenseChooser

_loaded: "WeakValueDictionary[bytes, Model]" = WeakValueDictionary()


class Model:
    """A model's files, held in memory so that it can be saved whatever becomes of its folder.

    Each part is built when it is first used.
    """

    def __init__(self, files: Files) -> None:
        self.files = files
        self.settings: dict[str, Any] = read_manifest(files)
        for name in (INDEX_FILE, CLASSIFIERS_FILE):
            if name not in files:
                raise ModelError(f"This is not a PropBank model: it has no {name}.")
        self.encoder_id: str | None = self.settings["files"].get(WORDS_FILE)
        self.role_maps: dict[str, dict[str, str]] = self.settings.get("role_maps", {})

    @classmethod
    def load(cls, model: str | Path = DEFAULT_MODEL) -> "Model":
        """A shipped model by name, or a folder."""
        return cls.shared(read_folder(find_model(model)))

    @classmethod
    def shared(cls, files: Files) -> "Model":
        """The one Model in this process for these files."""
        return _loaded.setdefault(files[MANIFEST], cls(files))

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.shared, (self.files,)

    def save(self, folder: Path) -> None:
        write_folder(self.files, folder)

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory.from_bytes(self.files[INDEX_FILE])

    @cached_property
    def aliases(self) -> AliasIndex:
        return AliasIndex(self.inventory)

    @cached_property
    def chooser(self) -> SenseChooser:
        classifiers = Classifiers.from_bytes(self.files[CLASSIFIERS_FILE])
        slope, intercept = self.settings["calibration"]
        feature_set = FeatureSet(**self.settings["features"])
        unexampled = frozenset(self.settings.get("unexampled", []))
        return SenseChooser(self.inventory, self.aliases, classifiers, feature_set, (slope, intercept), unexampled)

    @cached_property
    def labeller(self) -> Labeller:
        """The model's own role labeller, or the default model's if it has none."""
        if self.encoder_id is None:
            return Model.load().labeller
        taught = {(lemma, pos) for lemma, pos in self.settings.get("taught", [])}
        return Labeller(Encoder(self.files), self.aliases, taught)
