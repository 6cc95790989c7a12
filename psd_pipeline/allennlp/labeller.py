"""Label Docs with an archive's tagger, taking their predicates from the host's parts of speech."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from copy import copy
from functools import cache

from spacy.tokens import Doc, Token

from ..aliases import AliasIndex
from ..errors import PsdError
from ..extensions import PREDICATES
from ..host import repaired_lemma
from ..inventory import shipped_inventory
from ..passage import Passage
from ..pipes import mark_labelled
from ..records import Predicate, Sentence
from ..words import Words
from .bio import OTHER_TAGS, arguments_of, tags_of
from .nouns import LIGHT_VERBS, is_gerund, replace_light_frames, settle_nouns
from .tagger import Frame, Tagger

_VERBS = ("VERB", "AUX")


def label_docs(
    docs: Sequence[Doc],
    named_tokens: Sequence[int],
    tagger: Tagger,
    run_all: Callable[..., None],
    threads: int,
) -> None:
    """Replace the Docs' predicates. The `named_tokens` are predicates whatever their part of speech."""
    passages = [_TokenPassage(doc) for doc in docs]
    jobs = [passage.jobs(named_tokens, tagger) for passage in passages]
    tagger.tag([frame for of_doc in jobs for job in of_doc for frame in job.frames], run_all, threads)
    for passage, of_doc in zip(passages, jobs):
        for job in of_doc:
            job.read_tags()
        passage.write_predicates()
        for job in of_doc:
            job.write_other_tags()
        mark_labelled(passage.usual)


class _TokenPassage(Passage):
    """A Passage whose words are what AllenNLP reads: the Doc's tokens just as they are, less white space.

    `usual` is the Passage that the other pipes see.
    """

    def __init__(self, doc: Doc) -> None:
        super().__init__(doc)
        if self.sentences and not doc.has_annotation("POS"):
            raise PsdError(
                "An AllenNLP archive finds predicates by the Doc's parts of speech, and this Doc has none. "
                "Add the pipe to a pipeline such as en_core_web_sm, or use the default model."
            )
        self.usual: Passage = copy(self)
        kept = [token.i for token in doc if not token.is_space]
        texts = [doc[token].text for token in kept]
        self.words = Words(texts, kept, kept)
        later_starts = (bisect_left(kept, self.usual.words.first[start]) for start in self.starts[1:])
        self.starts = sorted({0, *later_starts}) if kept else []
        self.sentences = [Sentence(texts[start:end]) for start, end in zip(self.starts, [*self.starts[1:], len(texts)])]

    def jobs(self, named_tokens: Sequence[int], tagger: Tagger) -> list["_Job"]:
        usual = self.usual
        named = {
            usual.words.last[start + word]
            for start, words in zip(usual.starts, usual.named_words(named_tokens))
            for word in words
        }
        # Of the three tokens of "re-opened", only the last may be a predicate, as with every other model.
        eligible = set(usual.words.last)
        return [
            _Job(sentence, [self.doc[token] for token in self.tokens_of(number)], named, eligible, tagger)
            for number, sentence in enumerate(self.sentences)
        ]


class _Job:
    """One sentence on its way through the tagger. `named` and `eligible` hold numbers of the Doc's tokens."""

    def __init__(
        self,
        sentence: Sentence,
        tokens: Sequence[Token],
        named: Collection[int],
        eligible: Collection[int],
        tagger: Tagger,
    ) -> None:
        self._sentence, self._tokens = sentence, tokens
        sentence.tags = [token.tag_ for token in tokens]
        words = [(index, token) for index, token in enumerate(tokens) if token.i in eligible]
        self._verbs = {index for index, token in words if token.pos_ in _VERBS}
        nouns = {index for index, token in words if token.pos_ == "NOUN"}
        certain = self._verbs | {index for index, token in words if token.i in named}
        certain |= {index for index in nouns if is_gerund(sentence.words[index])}
        self._on_trial = nouns - certain if any(map(_may_be_light, tokens)) else set()
        self._light_verbs: set[int] = set()
        self.frames: list[Frame] = list(tagger.frames(sentence.words, sorted(certain | self._on_trial)))

    def read_tags(self) -> None:
        found = [
            Predicate(frame.predicate, arguments=arguments_of(frame.tags, frame.predicate, frame.start))
            for frame in self.frames
        ]
        self._sentence.predicates = settle_nouns(found, self._on_trial)
        self._light_verbs = replace_light_frames(self._sentence.predicates, self._verbs)
        for predicate in self._sentence.predicates:
            token = self._tokens[predicate.index]
            predicate.lemma = repaired_lemma(token, token.text.replace("’", "'"), _aliases())

    def write_other_tags(self) -> None:
        """Keep what the arguments leave out, so that `to_allennlp` can give the very tags of the model."""
        frames = {frame.predicate: frame for frame in self.frames}
        for predicate in self._sentence.predicates:
            if predicate.index in self._light_verbs:
                continue
            frame, token = frames[predicate.index], self._tokens[predicate.index]
            words = range(frame.start, frame.start + len(frame.tags))
            others = [
                [self._tokens[word].idx - token.idx, tag]
                for word, tag, implied in zip(words, frame.tags, tags_of(predicate.arguments, predicate.index, words))
                if tag != implied
            ]
            if others:
                PREDICATES.put(token, {**(PREDICATES.get(token) or {}), OTHER_TAGS: others})


def _may_be_light(token: Token) -> bool:
    if token.pos_ != "VERB":
        return False
    return (token.lemma_.lower() or _aliases().lemma(token.text, token.tag_ or "VBD")) in LIGHT_VERBS


@cache
def _aliases() -> AliasIndex:
    return AliasIndex(shipped_inventory())
