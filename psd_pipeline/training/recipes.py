"""The recipes that train an encoder, from corpora to a model folder."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import joblib
import torch

from ..aliases import AliasIndex
from ..classifiers import CLASSIFIERS_FILE, Classifiers, Weights
from ..corpora.data import SEMCOR, VERBNET, WORDNET, locate
from ..encoder import LABELS_FILE, PROFILES_FILE, TOKENIZER_FILE, Encoder, Labels, Profiles
from ..evidence import EVIDENCE_FILE, Evidence, evidence_from_bytes, evidence_to_bytes
from ..features import FeatureSet
from ..folders import Files, check_unused, with_manifest, write_folder
from ..inventory import INDEX_FILE
from ..labeller import WINDOW, Labeller
from ..pieces import PieceCutter
from ..records import Sentence
from ..scores import score
from ..senses import SenseChooser
from . import fitting
from .batches import Instance, Vectorizer, steps
from .borrowing import Lender
from .checkpoints import checkpoint_folder
from .counts import role_profiles
from .definitions import definition_vectors, roleset_text
from .export import export
from .loop import fit
from .losses import batch_loss
from .material import cropped, parse
from .network import Network
from .readings import read_all, taught
from .sources import Sources

logger = logging.getLogger(__name__)
_FEWEST_ROLE_USES = 4
_SAMPLE_SENTENCES = 50


class Stage(NamedTuple):
    """A stretch of training. `mix` gives, for each source, the number of epochs that one pass over it takes."""

    epochs: int
    rate: float
    mix: Mapping[str, int]


class Recipe(NamedTuple):
    """The student first learns from gold labels and then, if there is a teacher, from its probabilities too."""

    student: str = "sentence-transformers/all-MiniLM-L12-v2"
    teacher: str | None = "FacebookAI/roberta-base"
    parser: str = "en_core_web_sm"
    first_stage: Stage = Stage(2, 2e-4, {"gold": 1, "frame_examples": 2})
    teacher_stage: Stage = Stage(5, 7e-5, {"gold": 1, "frame_examples": 3, "written": 3})
    distilling: Stage = Stage(
        4, 2e-4, {"gold": 1, "written": 1, "frame_examples": 2, "semcor": 3, "wordnet_examples": 3}
    )
    seed: int = 0


RECIPES = {
    "default": Recipe(),
    "quick": Recipe(teacher=None, first_stage=Stage(3, 2e-4, {"gold": 1, "frame_examples": 2, "written": 2})),
}


def train(recipe: Recipe, output: Path, *, data: Path | None = None, corpora: Sequence[Path] = ()) -> None:
    """Build a model. Checkpoints go in a folder beside `output`, which is removed at the end."""
    check_unused(output)
    for source in (SEMCOR, VERBNET, WORDNET):
        locate(source, data)  # they aren't read until an encoder has trained
    sources = Sources(data, corpora)
    logger.info(f"{len(sources.gold):,} fully labelled sentences.")
    with checkpoint_folder(output, [recipe, data, [crc32(path.read_bytes()) for path in corpora]]) as work:
        run = Run(recipe, sources, work)
        write_folder(run.model_files(run.student()), output)
    sources.report()


@dataclass
class Run:
    """One run of a recipe. Each step goes on from what it finds in `work`."""

    recipe: Recipe
    sources: Sources
    work: Path

    def student(self) -> Network:
        network = self.network(self.recipe.student, role_layers=1)
        self.fit("student", network, self.recipe.first_stage, self.labelled)
        if self.recipe.teacher:
            self.fit("distilled", network, self.recipe.distilling, self.distilled.__getitem__)
        return network

    def teacher(self) -> Network:
        network = self.network(str(self.recipe.teacher), role_layers=2, frozen_layers=3)
        self.fit("teacher", network, self.recipe.teacher_stage, self.labelled)
        return network

    def labelled(self, source: str) -> list[Sentence]:
        """A source with its own labels, and the parser's."""
        sentences = getattr(self.sources, source)
        parse([sentence for sentence in sentences if not sentence.deps], self.recipe.parser)
        return list(map(cropped, sentences)) if source == "frame_examples" else sentences

    @cached_property
    def distilled(self) -> dict[str, list[Sentence]]:
        """The student's sources, with the teacher's probabilities wherever labels are missing."""
        path = self.work / "distilled.joblib"
        if not path.exists():
            network = self.teacher()
            labeller = self.labeller(self.encoder_files(network))
            names = [name for name in self.recipe.distilling.mix if name != "gold"]
            readings = {name: read_all(labeller, getattr(self.sources, name)) for name in names}
            chooser = self.corrected(network, [*readings["frame_examples"], *readings["written"]])[0]
            joblib.dump(
                {name: [taught(*pair, chooser) for pair in readings[name]] for name in names},
                f"{path}.partial",
            )
            Path(f"{path}.partial").rename(path)
        return {"gold": self.labelled("gold"), **joblib.load(path)}

    def network(self, base: str, *, role_layers: int, frozen_layers: int = 0) -> Network:
        tags, deps, roles = map(len, self.labels)
        definitions = self.definitions
        torch.manual_seed(self.recipe.seed)
        return Network(
            base=base,
            tags=tags,
            deps=deps,
            roles=roles,
            profile_width=self.profiles.width,
            role_layers=role_layers,
            definitions=definitions,
            frozen_layers=frozen_layers,
        )

    def fit(self, name: str, network: Network, stage: Stage, source: Callable[[str], list[Sentence]]) -> None:
        cutter = PieceCutter(network.tokenizer_json())
        vectorize = Vectorizer(cutter, self.labels, self.profiles, self.sources.inventory, self.sources.counts)

        def instances(epoch: int) -> list[Instance]:
            return vectorize(s for kind, parts in stage.mix.items() for s in source(kind)[epoch % parts :: parts])

        def report(epoch: int) -> None:
            labeller, chooser = self.labeller(self.encoder_files(network)), self.shared(network)
            gold = self.sources.dev[:: 1 if epoch == stage.epochs else 4]
            predicted = [labeller.label(Sentence(sentence.words)) for sentence in gold]
            for sentence in predicted:
                chooser.choose(sentence)
            scores = score(gold, predicted, self.sources.inventory)
            logger.info(
                f"{name} {epoch}: roleset F1 {scores['roleset_f1']}, argument F1 {scores['argument_f1']} on dev"
            )

        epochs = [partial(instances, epoch) for epoch in range(stage.epochs)]
        fit(
            network,
            epochs,
            steps=steps,
            loss=partial(batch_loss, network),
            rate=stage.rate,
            seed=self.recipe.seed,
            checkpoint=self.work / f"{name}.pt",
            after_epoch=report,
        )

    def model_files(self, network: Network) -> Files:
        """A whole model: the encoder, with classifiers fitted to what its int8 form gives."""
        files, sources = self.encoder_files(network), self.sources
        labeller = self.labeller(files)
        chooser, seen = self.corrected(
            network, read_all(labeller, [*sources.gold, *sources.frame_examples, *sources.written])
        )
        predicted = [labeller.label(Sentence(sentence.words)) for sentence in sources.dev]
        if self.recipe.teacher:
            wanted = fitting.wanted_as_evidence(chain(*self.distilled.values()), seen)
            seen += fitting.worded_rows(chooser, read_all(labeller, list(wanted)))
        files[INDEX_FILE] = sources.inventory.to_bytes()
        files[EVIDENCE_FILE] = evidence_to_bytes(list(fitting.keep_evidence(seen)))
        lender = self.lender(labeller, evidence_from_bytes(files[EVIDENCE_FILE]))
        chooser = replace(chooser, classifiers=lender.lend(chooser.classifiers))
        files[CLASSIFIERS_FILE] = chooser.classifiers.to_bytes()
        calibration = fitting.calibrate(chooser, sources.dev, predicted)
        settings = {"features": chooser.feature_set._asdict(), "calibration": calibration}
        return with_manifest(files, settings | {"unexampled": lender.unexampled()})

    def lender(self, labeller: Labeller, evidence: Sequence[Evidence]) -> Lender:
        return Lender(self.sources, labeller.encoder, evidence, self.definitions, self.recipe.student)

    def encoder_files(self, network: Network) -> dict[str, bytes]:
        tokenizer, gold = network.tokenizer_json(), self.sources.gold
        cut = PieceCutter(tokenizer)
        sample = [cut(sentence.words[:WINDOW]) for sentence in gold[:: 1 + len(gold) // _SAMPLE_SENTENCES]]
        return export(network, sample) | {
            TOKENIZER_FILE: tokenizer.encode(),
            LABELS_FILE: json.dumps(self.labels._asdict()).encode(),
            PROFILES_FILE: self.profiles.to_bytes(),
        }

    def labeller(self, files: Files) -> Labeller:
        return Labeller(Encoder(files), self.aliases)

    def shared(self, network: Network) -> SenseChooser:
        """A chooser with only the shared part of the scores."""
        head, inventory = network.sense_head, self.sources.inventory
        with torch.no_grad():
            vectors = head.vectors(torch.arange(len(inventory.rolesets), device=head.match.device)).cpu().numpy()
        classifiers = fitting.shared_scores(inventory, vectors, head.match.tolist(), self.sources.counts)
        return SenseChooser(inventory, self.aliases, classifiers, FeatureSet())

    def corrected(
        self, network: Network, readings: Sequence[tuple[Sentence, Sentence]]
    ) -> tuple[SenseChooser, list[fitting.Seen]]:
        chooser = self.shared(network)
        seen = fitting.worded_rows(chooser, readings)
        rows = [row for row, _ in seen]
        classifiers = fitting.fit_classifiers(chooser.inventory, chooser.classifiers, self.skeleton_weights, rows)
        return replace(chooser, classifiers=classifiers), seen

    @cached_property
    def skeleton_weights(self) -> Mapping[str, Weights]:
        chooser = SenseChooser(self.sources.inventory, self.aliases, Classifiers({}, []), FeatureSet())
        return fitting.skeleton_weights(chooser.inventory, fitting.skeleton_rows(chooser, self.sources.skeletons))

    @cached_property
    def aliases(self) -> AliasIndex:
        return AliasIndex(self.sources.inventory)

    @cached_property
    def profiles(self) -> Profiles:
        return role_profiles(self.sources.skeletons, self.sources.inventory)

    @cached_property
    def definitions(self) -> torch.Tensor:
        return definition_vectors(list(map(roleset_text, self.sources.frames.values())), self.recipe.student)

    @cached_property
    def labels(self) -> Labels:
        gold = self.labelled("gold")
        roles = Counter(span.label for s in gold for predicate in s.predicates for span in predicate.arguments)
        return Labels(
            sorted({tag for sentence in gold for tag in sentence.tags}),
            sorted({dep for sentence in gold for dep in sentence.deps}),
            sorted(role for role, uses in roles.items() if uses >= _FEWEST_ROLE_USES),
        )
