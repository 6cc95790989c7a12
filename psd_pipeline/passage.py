"""A Doc as the model's sentences, and the way back from those sentences to records on its tokens."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from spacy.attrs import IDX, LENGTH, ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from .extensions import PREDICATES, argument_tokens, checksum, is_bare
from .records import Argument, Predicate, Sentence
from .sense_rules import AMBIGUOUS_MARK
from .sentences import sentence_starts
from .token_records import USER, Record
from .words import normalize


class Passage:
    """`sentences` start as bare words; `starts` has the number of each one's first word in the whole Doc."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        table = doc.to_array([ORTH, SPACY, SENT_START, IDX, LENGTH])
        self.signature = hash(table.tobytes())
        orths, self._spaces, boundaries, self._offsets, self._lengths = table.T.tolist()
        strings = doc.vocab.strings
        self._tokens = [strings[orth] for orth in orths]
        self.words = normalize(self._tokens, self._spaces)
        self._stored: list[tuple[int, Sentence, Predicate, Record]] = []
        self.starts = self._sentence_starts(boundaries)
        texts = self.words.texts
        self.sentences = [Sentence(texts[start:end]) for start, end in zip(self.starts, [*self.starts[1:], len(texts)])]

    def place_of(self, token: int, part: int = 0) -> tuple[int, int] | None:
        """The sentence that a token is in and its word there, or None for white space.

        `part` counts the words of a token that has several, such as "WE'RE".
        """
        word = bisect_left(self.words.last, token) + part
        if word >= len(self.words.last) or self.words.first[word] > token:
            return None
        sentence = bisect_right(self.starts, word) - 1
        return sentence, word - self.starts[sentence]

    def named_words(self, tokens: Iterable[int] = ()) -> list[list[int]]:
        """For each sentence, the words of these tokens and of those whose roleset the user has set."""
        places = [self.place_of(token) for token in tokens]
        places += [self.place_of(token, record.get("part", 0)) for token, record in self._set_by_user()]
        named = defaultdict(list)
        for sentence, word in filter(None, places):
            named[sentence].append(word)
        return [named.get(number, []) for number in range(len(self.sentences))]

    def tokens_of(self, sentence: int) -> list[int]:
        """The token that stands for each word of a sentence: of "re-opened", the last."""
        start = self.starts[sentence]
        return self.words.last[start : start + len(self.sentences[sentence].words)]

    def read_predicates(self) -> bool:
        """Put the Doc's predicates into the sentences, and say whether any has had its roles labelled."""
        self._stored = []
        for sentence in self.sentences:
            sentence.predicates = []
        for token, record in PREDICATES.within(self.doc):
            place = self.place_of(token.i, record.get("part", 0))
            if place and not is_bare(record):
                sentence, start = self.sentences[place[0]], self.starts[place[0]]
                arguments = self._arguments_in_words(argument_tokens(token, record), start, len(sentence.words))
                predicate = Predicate(
                    place[1],
                    record.get("lemma", ""),
                    list(arguments),
                    record.get("roleset", ""),
                    record.get("score"),
                    record.get("source", ""),
                    record.get("confidence", 1.0),
                )
                sentence.predicates.append(predicate)
                self._stored.append((token.i, sentence, predicate, record))
        return bool(self._stored)

    def restore_arguments(self, earlier: Sequence[Sentence]) -> None:
        """Take the labeller's own arguments where the records are as it left them.

        A record has whole tokens only, so it can't say that "WE" is an argument of "WE'RE".
        """
        for start, sentence, labelled in zip(self.starts, self.sentences, earlier):
            originals = {predicate.index: predicate for predicate in labelled.predicates}
            for predicate in sentence.predicates:
                original = originals.get(predicate.index)
                if original and self._ranges(start, original) == self._ranges(start, predicate):
                    predicate.arguments = original.arguments

    def write_predicates(self) -> None:
        """Replace the Doc's records with the sentences' predicates. The user's rolesets stay."""
        by_user = dict(self._set_by_user())
        PREDICATES.clear(self.doc)
        self._stored = []
        for start, sentence, token, predicate in self._predicates():
            record = self._record(start, sentence, token, predicate)
            if token in by_user:
                record.update(roleset=by_user.pop(token)["roleset"], source=USER)
            PREDICATES.put(self.doc[token], record)
            self._stored.append((token, sentence, predicate, record))
        for token, record in by_user.items():
            bare = {"word": record["word"], "arguments": [], "roleset": record["roleset"], "source": USER}
            PREDICATES.put(self.doc[token], bare)

    def write_senses(self, role_maps: Mapping[str, Mapping[str, str]], *, only_empty: bool = False) -> None:
        """Put the predicates' rolesets into their records, except where the user has set one."""
        for token, sentence, predicate, old in self._stored:
            if old.get("source") == USER or (only_empty and (old.get("roleset") or old.get("source"))):
                continue
            record = {
                **old,
                "lemma": predicate.lemma,
                "tag": _tag(sentence, predicate),
                "roleset": predicate.roleset,
                "score": predicate.score,
                "source": predicate.source,
            }
            record.pop("role_map", None)
            if role_map := role_maps.get(predicate.roleset.removesuffix(AMBIGUOUS_MARK)):
                record["role_map"] = dict(role_map)
            PREDICATES.put(self.doc[token], record)

    def _set_by_user(self) -> Iterator[tuple[int, Record]]:
        return ((token.i, record) for token, record in PREDICATES.within(self.doc) if record.get("source") == USER)

    def _predicates(self) -> Iterator[tuple[int, Sentence, int, Predicate]]:
        """(Sentence's start, sentence, token, predicate). A token keeps one predicate: its first verb."""
        placed = (
            (start, sentence, self.words.last[start + predicate.index], predicate)
            for start, sentence in zip(self.starts, self.sentences)
            for predicate in sentence.predicates
        )
        for _, rivals in groupby(placed, key=lambda row: row[2]):
            yield max(rivals, key=lambda row: _tag(row[1], row[3]).startswith("VB"))

    def _record(self, start: int, sentence: Sentence, token: int, predicate: Predicate) -> Record:
        arguments, checksums = [], {}
        for label, left, right in self._ranges(start, predicate):
            begin = self._offsets[left] - self._offsets[token]
            end = self._offsets[right] + self._lengths[right] - self._offsets[token]
            arguments.append([label, begin, end])
            text = "".join([self._tokens[index] + " " * self._spaces[index] for index in range(left, right)])
            checksums[f"{begin}:{end}"] = checksum(text + self._tokens[right])
        record = {
            "word": self._tokens[token],
            "lemma": predicate.lemma,
            "tag": _tag(sentence, predicate),
            "confidence": predicate.confidence,
            "arguments": arguments,
            "checksums": checksums,
            "roleset": "",
            "score": None,
            "source": "",
        }
        if part := start + predicate.index - bisect_left(self.words.last, token):
            record["part"] = part
        return record

    def _ranges(self, start: int, predicate: Predicate) -> list[tuple[str, int, int]]:
        """Each argument's label, first token and last token, unless it shares the predicate's token."""
        first, last = self.words.first, self.words.last
        token = last[start + predicate.index]
        ranges = ((label, first[start + begin], last[start + end - 1]) for label, begin, end, _ in predicate.arguments)
        return [(label, left, right) for label, left, right in ranges if not left <= token <= right]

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


def _tag(sentence: Sentence, predicate: Predicate) -> str:
    return sentence.tags[predicate.index].partition(":")[0] if sentence.tags else ""
