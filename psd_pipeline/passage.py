"""A Doc as the model's sentences, and the way back from those sentences to records on its tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping

from spacy.attrs import IDX, LENGTH, ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from .extensions import argument_tokens, record_key, stored_records
from .records import Argument, Predicate, Sentence
from .sentences import sentence_starts
from .words import normalize


class Passage:
    """`sentences` start as bare words; `starts` has the number of each one's first word in the whole Doc."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        table = doc.to_array([ORTH, SPACY, SENT_START, IDX, LENGTH])
        self.signature = hash(table.tobytes())
        orths, spaces, boundaries, self._offsets, self._lengths = table.T.tolist()
        strings = doc.vocab.strings
        self._tokens = [strings[orth] for orth in orths]
        self.words = normalize(self._tokens, spaces)
        self.starts = self._sentence_starts(boundaries)
        texts = self.words.texts
        self.sentences = [
            Sentence(texts[start:end]) for start, end in zip(self.starts, [*self.starts[1:], len(texts)])
        ]

    def place_of(self, token: int) -> tuple[int, int] | None:
        """The sentence that a token is in and its first word there, or None for white space."""
        word = bisect_left(self.words.last, token)
        if word == len(self.words.last) or self.words.first[word] > token:
            return None
        sentence = bisect_right(self.starts, word) - 1
        return sentence, word - self.starts[sentence]

    def tokens_of(self, sentence: int) -> list[int]:
        """The token that stands for each word of a sentence: of "re-opened", the last."""
        start = self.starts[sentence]
        return self.words.last[start : start + len(self.sentences[sentence].words)]

    def read_predicates(self) -> bool:
        """Put the Doc's predicates into the sentences, and say whether it has any."""
        for token, record in stored_records(self.doc):
            if place := self.place_of(token.i):
                sentence, start = self.sentences[place[0]], self.starts[place[0]]
                predicate = Predicate(
                    min(place[1] + record.get("part", 0), len(sentence.words) - 1),
                    record.get("lemma", ""),
                    list(
                        self._arguments_in_words(argument_tokens(token, record), start, len(sentence.words))
                    ),
                    record.get("roleset", ""),
                    record.get("score"),
                    record.get("source", ""),
                    record.get("confidence", 1.0),
                )
                sentence.predicates.append(predicate)
        return any(sentence.predicates for sentence in self.sentences)

    def write_predicates(self) -> None:
        """Replace all the Doc's records with the sentences' predicates and arguments."""
        store, first, last = self.doc.user_data, self.words.first, self.words.last
        offsets, lengths = self._offsets, self._lengths
        for key in [key for key in store if isinstance(key, tuple) and key[:2] == record_key(0)[:2]]:
            del store[key]
        for start, token, sentence, predicate in self._predicates():
            offset = offsets[token]
            ranges = (
                (label, first[start + begin], last[start + end - 1])
                for label, begin, end, _ in predicate.arguments
            )
            record = {
                "word": self._tokens[token],
                "lemma": predicate.lemma,
                "tag": sentence.tags[predicate.index].partition(":")[0],
                "confidence": predicate.confidence,
                "arguments": [
                    [label, offsets[left] - offset, offsets[right] + lengths[right] - offset]
                    for label, left, right in ranges
                    if not left <= token <= right
                ],
                "roleset": "",
                "score": None,
                "source": "",
            }
            if part := start + predicate.index - bisect_left(last, token):
                record["part"] = part
            store[record_key(offset)] = record

    def write_senses(self, role_maps: Mapping[str, Mapping[str, str]]) -> None:
        """Put the predicates' rolesets into their records."""
        store = self.doc.user_data
        for _, token, _, predicate in self._predicates():
            key = record_key(self._offsets[token])
            record = {
                **store[key],
                "roleset": predicate.roleset,
                "score": predicate.score,
                "source": predicate.source,
            }
            record.pop("role_map", None)
            if predicate.roleset in role_maps:
                record["role_map"] = dict(role_maps[predicate.roleset])
            store[key] = record

    def _predicates(self) -> Iterator[tuple[int, int, Sentence, Predicate]]:
        """Each predicate with its sentence's start and its token. A token keeps only its first predicate."""
        previous = -1
        for start, sentence in zip(self.starts, self.sentences):
            for predicate in sentence.predicates:
                token = self.words.last[start + predicate.index]
                if token != previous:
                    yield start, token, sentence, predicate
                previous = token

    def _arguments_in_words(
        self, ranges: Iterable[tuple[str, int, int]], start: int, length: int
    ) -> Iterator[Argument]:
        for label, left, right in ranges:
            begin = max(0, bisect_left(self.words.last, left) - start)
            end = min(length, bisect_left(self.words.first, right) - start)
            if begin < end:
                yield Argument(label, begin, end)

    def _sentence_starts(self, boundaries: list[int]) -> list[int]:
        """The host's boundaries, and our own wherever it has left the question open."""
        words = self.words
        if not words.texts:
            return []
        starts = {0, *(bisect_left(words.last, token) for token, mark in enumerate(boundaries) if mark == 1)}
        if 0 in boundaries:
            starts.update(
                word for word in sentence_starts(words.texts, words.gaps) if not boundaries[words.first[word]]
            )
        return sorted(starts - {len(words.texts)})
