"""Everything that the sense models learn from, as texts in Raganato's form."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ...corpora.frame_examples import fingerprint
from ...corpora.raganato import Text, Word, Words, read_semcor_texts, read_tagged_glosses, read_test_set
from ...corpora.sense_sentences import bare_words, read_sense_sentences
from ...corpora.wordnet import WordNet, read_syntagnet, read_wordnet
from ...wsd.entries import Entries
from ...wsd.index import SenseIndex, key_lemma, key_pos, spelling

DEV_SET = "semeval2007"
_LONGEST_DEFINITION = 18  # words


@dataclass
class SenseSources:
    """Each source is a list of texts, and is read when it is first needed."""

    data: Path | None

    @cached_property
    def wordnet(self) -> WordNet:
        return read_wordnet(self.data)

    @cached_property
    def index(self) -> SenseIndex:
        keys, synsets, numbers, _ = zip(*sorted(self.wordnet.senses))
        names = [synset.name for synset in self.wordnet.synsets]
        index = SenseIndex(list(keys), np.array(synsets), np.array(numbers), names, [])
        regular = Entries(index)
        needed = {
            f"{spelling(form)} {pos} {spelling(lemma)}"
            for form, pos, lemma in self.wordnet.inflections
            if form != lemma and index.senses(lemma, pos) and spelling(lemma) not in regular.bases(spelling(form), pos)
        }
        index.inflections = sorted(needed)
        return index

    @cached_property
    def entries(self) -> Entries:
        return Entries(self.index)

    @cached_property
    def contested(self) -> set[str]:
        """The keys of the senses whose word has others."""
        words = {key: (spelling(key_lemma(key)), key_pos(key)) for key in self.index.keys}
        senses = Counter(words.values())
        return {key for key, word in words.items() if senses[word] > 1}

    @cached_property
    def semcor(self) -> list[Text]:
        return read_semcor_texts(self.data)

    @cached_property
    def tagged_glosses(self) -> list[Text]:
        return self._with_a_choice(words for text in read_tagged_glosses(self.data) for words in text)

    @cached_property
    def dev(self) -> list[Text]:
        return read_test_set(DEV_SET, self.data)

    @cached_property
    def definitions(self) -> list[Text]:
        """For each synset of an ambiguous word: the first such word, as an instance, and then the definition."""
        texts = []
        for synset, keys in zip(self.wordnet.synsets, self._keys):
            if lemma := next((lemma for lemma in synset.lemmas if keys[lemma.lower()] in self.contested), None):
                instance = Word(lemma.replace("_", " "), lemma.lower(), keys=(keys[lemma.lower()],))
                texts.append([[instance, Word(":"), *bare_words(synset.definition)[:_LONGEST_DEFINITION]]])
        return texts

    @cached_property
    def examples(self) -> list[Text]:
        """WordNet's examples that have a form of one of their synset's lemmas."""
        return self._with_a_choice(
            words
            for synset, keys in zip(self.wordnet.synsets, self._keys)
            for example in synset.examples
            for words in self._with_instance(bare_words(example), set(keys.values()))
        )

    @cached_property
    def written(self) -> list[Text]:
        return self._with_a_choice(read_sense_sentences())

    @cached_property
    def _keys(self) -> list[dict[str, str]]:
        keys: list[dict[str, str]] = [{} for _ in self.wordnet.synsets]
        for sense in self.wordnet.senses:
            keys[sense.synset][key_lemma(sense.key)] = sense.key
        return keys

    @cached_property
    def syntagnet(self) -> list[tuple[int, int]]:
        return read_syntagnet(self.data, self.wordnet)

    def check(self, names: Iterable[str]) -> None:
        """Read these now, so that a missing one doesn't stop a run after an hour."""
        for name in names:
            getattr(self, name)

    def is_held_out(self, sentence: Words) -> bool:
        """Whether a test set has this sentence too, as it has a few short ones."""
        return fingerprint([word.text for word in sentence]) in self._held_out

    def labelled(self, word: Word) -> tuple[list[int], list[int]]:
        """An instance's candidate senses and its right ones. SemCor has a few keys that WordNet 3.0 lacks."""
        senses = self._senses(key_lemma(word.keys[0]), key_pos(word.keys[0]))
        right = [sense for key in word.keys for sense in senses if self.index.keys[sense] == key]
        return (senses, right) if right else ([], [])

    @cached_property
    def _held_out(self) -> set[str]:
        sentences = (sentence for text in read_test_set("ALL", self.data) for sentence in text)
        return {fingerprint([word.text for word in sentence]) for sentence in sentences} - {""}

    @cached_property
    def _senses(self) -> Callable[[str, str], list[int]]:
        return cache(self.index.senses)

    def _with_a_choice(self, sentences: Iterable[Words]) -> list[Text]:
        return [[words] for words in sentences if any(key in self.contested for word in words for key in word.keys)]

    def _with_instance(self, words: Words, keys: set[str]) -> Iterator[Words]:
        spelt = [spelling(word.text) for word in words]
        for start, word in enumerate(spelt):
            for places, readings in [*self.entries.phrases(spelt, start), ([start], self.entries.readings(word))]:
                found = keys.intersection(self.index.keys[sense] for senses in readings.values() for sense in senses)
                if found and len(places) == places[-1] + 1 - start:
                    text = " ".join(words[place].text for place in places)
                    instance = Word(text, key_lemma(min(found)), keys=(min(found),))
                    yield [*words[:start], instance, *words[places[-1] + 1 :]]
                    return
