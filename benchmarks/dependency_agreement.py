"""How often the head rules give a token of EWT the same label and head as a spaCy pipeline's parser does."""

import argparse
from collections import Counter
from pathlib import Path

import spacy
from spacy.tokens import Doc

from psd_pipeline.corpora.ewt import read_ewt
from psd_pipeline.corpora.head_rules import dependencies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["dev", "test"])
    parser.add_argument("--data", type=Path, help="the folder of corpora (default: the download cache)")
    parser.add_argument("--pipeline", default="en_core_web_sm")
    arguments = parser.parse_args()
    sentences = read_ewt(arguments.split, arguments.data, Counter())
    nlp = spacy.load(arguments.pipeline, exclude=["ner", "lemmatizer", "attribute_ruler", "tagger"])
    docs = list(nlp.pipe(Doc(nlp.vocab, s.words, sent_starts=[True] + [False] * (len(s.words) - 1)) for s in sentences))
    tokens = sum(map(len, docs))
    print(f"EWT {arguments.split}: {tokens:,} tokens\n{'Lemmas':18}{'label':>8}{'head':>8}{'both':>8}")
    for title, is_skeleton in (("predicates' only", True), ("all", False)):
        agreed: Counter[str] = Counter()
        for sentence, doc in zip(sentences, docs):
            known = {p.index for p in sentence.predicates} if is_skeleton else range(len(doc))
            lemmas = [lemma if index in known else "" for index, lemma in enumerate(sentence.lemmas)]
            for token, head, label in zip(doc, *dependencies(sentence.tags, sentence.tree, lemmas)):
                same_label, same_head = token.dep_ == label, token.head.i == head
                agreed.update(label=int(same_label), head=int(same_head), both=int(same_label and same_head))
        print(f"{title:18}" + "".join(f"{100 * count / tokens:8.1f}" for count in agreed.values()))


if __name__ == "__main__":
    main()
