"""The pipe `wsd`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy.scorer import Scorer
from spacy.tokens import Doc, Token
from spacy.training import Example

from ..base_pipe import ModelPipe
from ..folders import Files
from ..labeller import MODALS
from ..passage import Passage
from ..token_records import USER
from .extensions import EXTENSIONS, SENSES, get_sense_key
from .index import PARTS_OF_SPEECH, WORDNET_POS
from .tagger import Answer, SenseTagger, Unit

# A tagger's AUX or PROPN may be a helping verb or someone's name, for which WordNet has no sense.
_DOUBTFUL = ("", "AUX", "PROPN")
_MODAL_AUXILIARIES = MODALS | {"can", "will"}


@dataclass
class _Job:
    """A sentence, and each of its units' tokens."""

    doc: Doc
    words: Sequence[str]
    is_given: bool
    units: list[Unit] = field(default_factory=list)
    tokens: list[range] = field(default_factory=list)
    answers: Sequence[Answer] = ()


class WsdPipe(ModelPipe[SenseTagger]):
    """Gives nouns, verbs, adjectives and adverbs their WordNet 3.0 senses, in place of any that the Doc has."""

    extensions = EXTENSIONS

    def build(self, files: Files) -> SenseTagger:
        return SenseTagger(files)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        """The share of the reference's senses that were found."""
        return Scorer.score_token_attr(
            examples, "sense_key", getter=lambda token, _: get_sense_key(token), missing_values={""}
        )

    def annotate(self, docs: Sequence[Doc]) -> None:
        self.label([Passage(doc) for doc in docs])

    def label(self, passages: Sequence[Passage]) -> None:
        tagger, docs = self.load(), [passage.doc for passage in passages]
        jobs = [job for passage in passages for job in _jobs(passage)]

        def tag(job: _Job) -> None:
            job.answers = tagger.tag(job.words, job.units, find_phrases=not job.is_given)

        self.run_all(tag, jobs)
        by_user = [pair for doc in docs for pair in SENSES.within(doc) if pair[1].get("source") == USER]
        for doc in docs:
            SENSES.clear(doc)
        index = tagger.index
        for job in reversed(jobs):  # so that a token of several words keeps the first one's sense
            for places, sense in reversed(job.answers):
                tokens = [job.doc[number] for place in places for number in job.tokens[place]]
                start, end = tokens[0].idx, tokens[-1].idx + len(tokens[-1])
                answer = {"sense_key": index.keys[sense], "synset": index.synset(sense)}
                for token in filter(_may_have_a_sense, tokens):
                    SENSES.put(
                        token, {"word": token.text, **answer, "start": start - token.idx, "end": end - token.idx}
                    )
        for token, record in by_user:
            found = index.find(record.get("sense_key", ""))
            SENSES.put(token, {**record, "synset": "" if found is None else index.synset(found)})


def _jobs(passage: Passage) -> Iterator[_Job]:
    doc, first, last = passage.doc, passage.words.first, passage.words.last
    has_lemmas, has_pos = doc.has_annotation("LEMMA"), doc.has_annotation("POS")
    # A tagger would have set fine-grained tags too, so these come from a corpus whose tokens are its entries.
    is_given = has_lemmas and has_pos and not doc.has_annotation("TAG")
    for start, sentence in zip(passage.starts, passage.sentences):
        job = _Job(doc, sentence.words, is_given)
        for place in range(len(sentence.words)):
            tokens = range(first[start + place], last[start + place] + 1)
            if place and tokens == job.tokens[-1]:
                if not is_given and len(doc[tokens.start].text.split()) < 2:  # "WE'RE" is two words
                    job.units[-1] = Unit(job.units[-1].start)
                    job.units.append(Unit(place))
                    job.tokens.append(tokens)
                continue
            is_hinted = (has_lemmas or has_pos) and len(tokens) == 1
            job.units.append(_hinted(place, doc[tokens.start], is_given) if is_hinted else Unit(place))
            job.tokens.append(tokens)
        yield job


def _hinted(place: int, token: Token, is_given: bool) -> Unit:
    pos = token.pos_
    allowed = WORDNET_POS.get(pos, "") if pos else PARTS_OF_SPEECH
    if pos == "AUX" and token.lower_ in _MODAL_AUXILIARIES:
        allowed = ""
    return Unit(place, token.lemma_.lower(), allowed, may_abstain=not pos or (pos in _DOUBTFUL and not is_given))


def _may_have_a_sense(token: Token) -> bool:
    return not token.is_space and (not token.pos or token.pos_ in WORDNET_POS)
