"""Views and copies of a labelled Doc, for tests to compare."""

import json
import pickle

import spacy
from spacy.tokens import Doc, DocBin


def rolesets(doc):
    return [roleset for roleset in doc._.roleset if roleset]


def roles(token):
    return [(span.label_, span.text) for span in token._.arguments]


def frames(doc):
    return [(token.text, token._.roleset, roles(token)) for token in doc._.srl]


def records(doc):
    return [token._.predicate for token in doc]


def senses(doc):
    return [(token.text, token._.synset) for token in doc if token._.sense_key]


def through_docbin(doc):
    content = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    return next(DocBin().from_bytes(content).get_docs(spacy.Vocab()))


def through_json(doc, extension="predicate"):
    return Doc(doc.vocab).from_json(json.loads(json.dumps(doc.to_json(underscore=[extension]))))


ROUND_TRIPS = {
    "bytes": lambda doc: Doc(spacy.Vocab()).from_bytes(doc.to_bytes()),
    "docbin": through_docbin,
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "json": through_json,
    "copy": Doc.copy,
}


def cut(span):
    return span.as_doc(copy_user_data=True)
