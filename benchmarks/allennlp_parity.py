"""Compare the `srl` pipe's frames with those that real AllenNLP gave with the same archive."""

import spacy
from spacy.tokens import Doc

from psd_pipeline import to_allennlp

VERBS = ("VERB", "AUX")


def paired_frames(archive: str, predictions: list[dict]) -> list[tuple[dict, dict]]:
    """AllenNLP's frame and ours for each predicate, given AllenNLP's own tokens and verbs.

    Nouns are hidden from the pipe, since AllenNLP doesn't label them.
    """
    nlp = spacy.blank("en")
    nlp.add_pipe("srl", config={"model": archive})
    docs = (
        Doc(
            nlp.vocab,
            words=prediction["words"],
            pos=[pos if pos in VERBS else "X" for pos in prediction["pos"]],
            sent_starts=[place == 0 for place in range(len(prediction["words"]))],
        )
        for prediction in predictions
    )
    pairs = []
    for prediction, doc in zip(predictions, nlp.pipe(docs), strict=True):
        pairs += zip(prediction["verbs"], to_allennlp(doc)["verbs"], strict=True)
    return pairs
