"""The pipes `srl`, `roleset` and `roleset_rules`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Token
from spacy.training import Example

from .base_pipe import ModelPipe
from .errors import ModelError
from .folders import Files
from .host import read_host_annotations
from .model import Model
from .passage import Passage
from .records import Sentence
from .scores import score_examples
from .sense_rules import apply_rules


class _HandOff(NamedTuple):
    """What one pipe's encoder found in a Doc, for the pipes that follow."""

    encoder_id: str | None
    signature: int
    sentences: list[Sentence]


_hand_offs: "WeakKeyDictionary[Doc, _HandOff]" = WeakKeyDictionary()


def mark_labelled(passage: Passage, encoder_id: str | None = None) -> None:
    """Tell later pipes that this Doc's roles are labelled, even if it has no predicate.

    With an `encoder_id`, the passage's sentences hold that encoder's tags and vectors, for those pipes to reuse.
    """
    _hand_offs[passage.doc] = _HandOff(encoder_id, passage.signature, passage.sentences)


class PropBankPipe(ModelPipe[Model]):
    def build(self, files: Files) -> Model:
        return Model.shared(files)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return score_examples(examples)


class SrlPipe(PropBankPipe):
    """Finds predicates and labels their arguments, in place of any that the Doc has."""

    def build(self, files: Files) -> Model:
        model = super().build(files)
        if model.encoder_id is None:
            raise ModelError(
                'The paper\'s models have no role labeller. Use this one with the pipe "roleset".'
            )
        return model

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.load().labeller.encoder.labels.roles)

    def __call__(self, doc: Doc, predicates: Iterable[Token] = ()) -> Doc:
        """The tokens in `predicates` get arguments too, whether or not the model takes them for predicates."""
        self.annotate([doc], [token.i for token in predicates])
        return doc

    def annotate(self, docs: Sequence[Doc], named_tokens: Sequence[int] = ()) -> None:
        model = self.load()
        labeller = model.labeller
        passages = [Passage(doc) for doc in docs]
        jobs = []
        for passage in passages:
            named = defaultdict(list)
            for sentence, word in filter(None, map(passage.place_of, named_tokens)):
                named[sentence].append(word)
            jobs += [(sentence, named.get(number, [])) for number, sentence in enumerate(passage.sentences)]
        self.run_all(lambda job: labeller.label(*job), jobs)
        for passage in passages:
            passage.write_predicates()
            mark_labelled(passage, model.encoder_id)


class RolesetPipe(PropBankPipe):
    """Gives predicates their rolesets: by the classifiers, the rules, or both. It labels roles if the Doc has none."""

    def __init__(
        self,
        name: str,
        model: str | Path | Model,
        *,
        classifiers: bool = True,
        rules: bool = True,
        mark_ambiguous: bool = False,
        threads: int | None = None,
    ) -> None:
        super().__init__(name, model, threads=threads)
        self.classifiers, self.rules, self.mark_ambiguous = classifiers, rules, mark_ambiguous

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.load().inventory.rolesets)

    def annotate(self, docs: Sequence[Doc]) -> None:
        model = self.load()
        passages = [Passage(doc) for doc in docs]
        unlabelled = [
            passage for passage in passages if not passage.read_predicates() and not _hand_off(passage)
        ]
        if unlabelled:
            self.run_all(
                model.labeller.label, [sentence for passage in unlabelled for sentence in passage.sentences]
            )
            for passage in unlabelled:
                passage.write_predicates()
        if model.encoder_id is None:
            for passage in passages:
                read_host_annotations(passage, model.aliases)
        else:
            self._describe(passages, model)
        for passage in passages:
            for sentence in passage.sentences:
                if self.classifiers:
                    model.chooser.choose(sentence)
                if self.rules:
                    apply_rules(sentence, model.aliases, mark_ambiguous=self.mark_ambiguous)
            passage.write_senses(model.role_maps)
            if not self.rules:  # the rules may follow as a pipe of their own
                mark_labelled(passage, model.encoder_id)

    def _describe(self, passages: Sequence[Passage], model: Model) -> None:
        """Get tags and vectors for the sentences whose roles came from the Doc, by hand-off where that is valid."""
        missing = []
        for passage in passages:
            hand_off = _hand_off(passage)
            if hand_off and hand_off.encoder_id == model.encoder_id:
                for sentence, earlier in zip(passage.sentences, hand_off.sentences):
                    _take_over(sentence, earlier, model)
            missing += [
                s for s in passage.sentences if any(predicate.vector is None for predicate in s.predicates)
            ]
        if missing:
            self.run_all(model.labeller.describe, missing)


def _hand_off(passage: Passage) -> _HandOff | None:
    hand_off = _hand_offs.get(passage.doc)
    return hand_off if hand_off and hand_off.signature == passage.signature else None


def _take_over(sentence: Sentence, earlier: Sentence, model: Model) -> None:
    sentence.tags, sentence.deps = earlier.tags, earlier.deps
    vectors = {predicate.index: predicate.vector for predicate in earlier.predicates}
    for predicate in sentence.predicates:
        if predicate.index in vectors:
            predicate.vector = vectors[predicate.index]
            predicate.lemma = model.aliases.lemma(
                sentence.words[predicate.index], sentence.tags[predicate.index]
            )
