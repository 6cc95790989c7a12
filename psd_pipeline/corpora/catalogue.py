"""Every outside source: its place in a data folder, where it comes from, and what it must hold."""

from typing import NamedTuple


class Source(NamedTuple):
    """`url` is a zip archive, and `paths` a pattern for the files that we read under its top folder.

    `checksum` is `download.content_checksum` of those files. `gzipped` is a pattern for the ones that the
    readers want compressed, in a source whose files all go straight into its folder.
    """

    folder: str
    about: str
    licence: str
    url: str = ""
    paths: str = ""
    checksum: str = ""
    gzipped: str = ""
    is_default: bool = False
    why_no_url: str = ""


def _github(repository: str, commit: str) -> str:
    return f"https://github.com/{repository}/archive/{commit}.zip"


_WSD_FRAMEWORK = "http://lcl.uniroma1.it/wsdeval/data/WSD_Evaluation_Framework.zip"
_CONVERTED = "It was converted for this project from {}, and the conversion has no public address."
_UNPINNED = "This project has no fixed address for it. Its makers publish it at {}."

SOURCES = {
    "frames": Source(
        "propbank/propbank-frames-3.4.0",
        "PropBank 3.4's frame files",
        "CC BY-SA 4.0",
        _github("propbank/propbank-frames", "4087fa9ab5c40907c34ff91a56acc2cab1670145"),
        r"frames/[^/]+\.xml",
        "8e149351fb2bfabd15462f7a0c3544c02290a963996a20089db1ffae140879d8",
        is_default=True,
    ),
    "old-frames": Source(
        "propbank/propbank-frames-3.1",
        "PropBank 3.1's frame files",
        "CC BY-SA 4.0",
        _github("propbank/propbank-frames", "ccafedadc65bbb73e8b0dfff47ade8bf4ae7db3e"),
        r"frames/[^/]+\.xml",
        "1fa3d9a0aada31dfbccb76fcf1e38407fe51f05767670c395442ec33774354f5",
        is_default=True,
    ),
    "skeletons": Source(
        "propbank/propbank-release",
        "PropBank's labels, without words",
        "CC BY-SA 4.0",
        _github("propbank/propbank-release", "4abade0b53ce4a181e1d98b3518101c1a44d395a"),
        r"data/(ontonotes|google/ewt|bolt|lorelei)/.+\.gold_skel"
        r"|docs/evaluation/(ewt\.(train|dev|test)|ontonotes-(train|dev|test)-list)\.txt",
        "943085d9c8cb8d06c8d5ae44dfe4972e102a3b2b6ce9e9d9196c7e10561ac4b7",
        is_default=True,
    ),
    "ewt": Source(
        "propbank/UD_English-EWT",
        "the English Web Treebank's words",
        "CC BY-SA 4.0",
        _github("UniversalDependencies/UD_English-EWT", "15d613d8447b3478787d4c278730a1e48a945efb"),
        r"not-to-release/sources/(answers|email|newsgroup|reviews|weblog)/[^/]+\.conllu",
        "d0660fa288885400dde189357d791616b39ed71801d1c13b46509a0ad2560e56",
        is_default=True,
    ),
    "verbnet": Source(
        "propbank/verbnet",
        "VerbNet 3.4",
        "VerbNet's, permissive",
        _github("cu-clear/verbnet", "ae8e9cfdc2c0d3414b748763612f1a0a34194cc1"),
        r"verbnet3\.4/[^/]+\.xml",
        "2193a37ba24e7123a647616a317b6c97e1d2e6af29becb1102993976a6ecb2d4",
        is_default=True,
    ),
    "wordnet": Source(
        "wordnet/wordnet30/wordnet",
        "WordNet 3.0, as NLTK has it",
        "Princeton's, permissive",
        "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip",
        r"(data|index)\.(noun|verb|adj|adv)|(noun|verb|adj|adv)\.exc|index\.sense|cntlist\.rev|lexnames",
        "f926140a8bed33508cfef77e80280f16318d7171aa5cabd481380289d1f417e4",
        is_default=True,
    ),
    # No checksum: the shipped model learned from a conversion of NLTK's copy, whose bytes differ from these.
    "semcor": Source(
        "wordnet/semcor",
        "SemCor, labelled with WordNet senses",
        "Princeton's, permissive",
        _WSD_FRAMEWORK,
        r"Training_Corpora/SemCor/semcor\.(data\.xml|gold\.key\.txt)",
        gzipped=".+",
        is_default=True,
    ),
    "wsd-tests": Source(
        "wordnet/raganato_eval",
        "five test sets of WordNet senses",
        "none stated: evaluation only",
        _WSD_FRAMEWORK,
        r"Evaluation_Datasets/(ALL|senseval[23]|semeval20(07|13|15))/\1\.(data\.xml|gold\.key\.txt)",
        "4816e3e86b1d2a35aefbae0ac1b0a123cfde0d6dfa5af9bea3f496515d5b10b0",
        gzipped=r".+\.xml",
    ),
    "little-prince": Source(
        "eval/little_prince",
        "rolesets in fiction",
        "CC BY-SA 4.0",
        why_no_url=_CONVERTED.format("github.com/umr4nlp/umr-data"),
    ),
    "tagged-glosses": Source(
        "wordnet/wntg_partial",
        "WordNet's glosses with senses",
        "Princeton's, permissive",
        why_no_url=_CONVERTED.format("github.com/rubenIzquierdo/wsd_corpora"),
    ),
    "syntagnet": Source(
        "wordnet/syntagnet",
        "pairs of synsets",
        "CC BY-NC-SA 4.0",
        why_no_url=_UNPINNED.format("syntagnet.org, for non-commercial use"),
    ),
    "peer-predictions": Source(
        "wordnet/peer_predictions",
        "other systems' WordNet senses",
        "CC BY-NC 4.0",
        why_no_url=_UNPINNED.format("github.com/SapienzaNLP/wsd-hard-benchmark, for non-commercial use"),
    ),
}
