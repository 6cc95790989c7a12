"""The pipes `srl`, `roleset` and `roleset_rules`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Token
from spacy.training import Example

from .base_pipe import ModelPipe
from .errors import ModelError, PsdError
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

    With an `encoder_id`, the passage's sentences hold that encoder's tags and vectors, to be reused.
    """
    _hand_offs[passage.doc] = _HandOff(encoder_id, passage.signature, passage.sentences)


class PropBankPipe(ModelPipe[Model]):
    def build(self, files: Files) -> Model:
        return Model.shared(files)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return score_examples(examples)

    def label_roles(self, passages: Sequence[Passage], named_tokens: Sequence[int] = ()) -> None:
        labeller = self.load().labeller
        jobs = [job for passage in passages for job in zip(passage.sentences, passage.named_words(named_tokens))]
        self.run_all(lambda job: self.after_roles(labeller.label(*job)), jobs)
        for passage in passages:
            passage.write_predicates()

    def after_roles(self, sentence: Sentence) -> None:
        """More work on a sentence that was just labelled. Here it overlaps with other threads' encoder calls."""


class SrlPipe(PropBankPipe):
    """Finds predicates and labels their arguments, in place of any that the Doc has."""

    def build(self, files: Files) -> Model:
        model = super().build(files)
        if model.encoder_id is None:
            raise ModelError('The paper\'s models have no role labeller. Use this one with the pipe "roleset".')
        return model

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.load().labeller.encoder.labels.roles) if self.is_loaded else ()

    def __call__(self, doc: Doc, predicates: Iterable[Token] = ()) -> Doc:
        """The tokens in `predicates` get arguments too, even if the model wouldn't pick them."""
        named = list(predicates)
        for token in named:
            if not isinstance(token, Token) or token.doc is not doc or token.is_space:
                raise PsdError(f"predicates takes this Doc's own words, such as [doc[1]]; {token!r} isn't one.")
        self.annotate([doc], [token.i for token in named])
        return doc

    def annotate(self, docs: Sequence[Doc], named_tokens: Sequence[int] = ()) -> None:
        passages = [Passage(doc) for doc in docs]
        self.label_roles(passages, named_tokens)
        for passage in passages:
            mark_labelled(passage, self.load().encoder_id)


class RolesetPipe(PropBankPipe):
    """Gives predicates their rolesets, by classifiers, rules or both. It labels roles if the Doc has none."""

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
        return tuple(self.load().inventory.rolesets) if self.is_loaded else ()

    def annotate(self, docs: Sequence[Doc]) -> None:
        model = self.load()
        passages = [Passage(doc) for doc in docs]
        unlabelled = []
        for passage in passages:
            has_roles = passage.read_predicates()
            if hand_off := _hand_off(passage):
                passage.restore_arguments(hand_off.sentences)
            elif not has_roles:
                unlabelled.append(passage)
        if unlabelled:
            self.label_roles(unlabelled)
        decided = set(unlabelled if model.encoder_id else ())
        if model.encoder_id is None:
            for passage in passages:
                read_host_annotations(passage, model.aliases)
        else:
            self._describe(passages, model)
        for passage in passages:
            for sentence in passage.sentences if passage not in decided else ():
                self._decide(sentence)
            passage.write_senses(model.role_maps, only_empty=not self.classifiers)
            if self.rules and any(sentence.predicates for sentence in passage.sentences):
                _hand_offs.pop(passage.doc, None)  # its vectors would live as long as the Doc
            else:
                mark_labelled(passage, model.encoder_id)

    def after_roles(self, sentence: Sentence) -> None:
        if self.load().encoder_id:  # a paper model has yet to read the host's annotations
            self._decide(sentence)

    def _decide(self, sentence: Sentence) -> None:
        model = self.load()
        if self.classifiers:
            model.chooser.choose(sentence)
        if self.rules:
            apply_rules(sentence, model.aliases, mark_ambiguous=self.mark_ambiguous)

    def _describe(self, passages: Sequence[Passage], model: Model) -> None:
        """Get tags and vectors for sentences whose roles came from the Doc, by hand-off if that is valid."""
        missing = []
        for passage in passages:
            hand_off = _hand_off(passage)
            if hand_off and hand_off.encoder_id == model.encoder_id:
                for sentence, earlier in zip(passage.sentences, hand_off.sentences):
                    _take_over(sentence, earlier, model)
            missing += [s for s in passage.sentences if any(predicate.vector is None for predicate in s.predicates)]
        if missing:
            self.run_all(model.labeller.describe, missing)


def _hand_off(passage: Passage) -> _HandOff | None:
    hand_off = _hand_offs.get(passage.doc)
    return hand_off if hand_off and hand_off.signature == passage.signature else None


def _take_over(sentence: Sentence, earlier: Sentence, model: Model) -> None:
    sentence.tags, sentence.deps = earlier.tags, earlier.deps
    vectors = {predicate.index: predicate.vector for predicate in earlier.predicates}
    for predicate in sentence.predicates:
        if vectors.get(predicate.index) is not None:
            predicate.vector = vectors[predicate.index]
            predicate.lemma = model.aliases.lemma(sentence.words[predicate.index], sentence.tags[predicate.index])
