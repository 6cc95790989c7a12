"""A data folder in the corpora's layout, and an encoder to match, both small enough to train in seconds."""

import gzip
from itertools import product

import torch
from tiny_wordnet import corpus, wordnet_files
from transformers import BertConfig, BertModel, BertTokenizer

SUBJECTS = ["she", "he", "we", "they"]
OBJECTS = {"fire.01": ["guns", "rockets", "arrows"], "fire.02": ["clerks", "cooks", "nurses"]}
SENTENCES = [(who, what, roleset) for roleset in OBJECTS for who, what in product(SUBJECTS, OBJECTS[roleset])]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())


def skeleton(sentences):
    return "".join(
        f"d {number} 0 [WORD] PRP (TOP(S(NP*) - - (ARG0*)\n"
        f"d {number} 1 [WORD] VBD (VP* fire {roleset} (V*)\n"
        f"d {number} 2 [WORD] NNS (NP*)))) - - (ARG1*)\n\n"
        for number, (_, _, roleset) in enumerate(sentences)
    )


def conllu(sentences):
    return "".join(f"1\t{who}\t{who}\n2\tfired\tfire\n3\t{what}\t{what[:-1]}\n\n" for who, what, _ in sentences)


def roleset_xml(roleset, verb_class):
    what = OBJECTS[roleset][0]
    return f"""<roleset id="{roleset}" name="{what}"><aliases><alias pos="v">fire</alias></aliases>
        <roles><role n="0" descr="doer"/><role n="1" descr="{what}"/></roles>
        <lexlink resource="VerbNet" class="{verb_class}"/>
        <example><text>you fired {what}</text><rel relloc="1">fired</rel>
        <arg type="ARG0" start="0" end="0">you</arg><arg type="ARG1" start="2" end="2">{what}</arg>
        </example></roleset>"""


def make_data(root):
    frames = f"<frameset>{roleset_xml('fire.01', 'shoot-1')}{roleset_xml('fire.02', 'sack-2')}</frameset>"
    for version in ("3.4.0", "3.1"):
        write(root / f"propbank/propbank-frames-{version}/frames/fire.xml", frames)
    release = root / "propbank/propbank-release"
    held_out = [("i", what, roleset) for roleset in OBJECTS for what in OBJECTS[roleset]]
    for split, sentences in {"train": SENTENCES * 30, "dev": held_out[::2], "test": held_out[1::2]}.items():
        write(release / f"docs/evaluation/ewt.{split}.txt", f"web/00/{split}")
        write(release / f"data/google/ewt/web/00/{split}.gold_skel", skeleton(sentences))
        write(root / f"propbank/UD_English-EWT/not-to-release/sources/web/{split}.conllu", conllu(sentences))
    write(release / "data/ontonotes/news.gold_skel", skeleton(SENTENCES))
    member = '<VNCLASS ID="sack-2"><MEMBERS><MEMBER wn="fire%2:00:01"/></MEMBERS></VNCLASS>'
    write(root / "propbank/verbnet/verbnet3.4/sack-2.xml", member)
    for name, text in wordnet_files().items():
        write(root / "wordnet/wordnet30/wordnet" / name, text)
    for stem, keys_suffix, (xml, keys) in [
        ("semcor/semcor", ".gz", corpus("d000", SENTENCES[::-1] * 10)),
        ("wntg_partial/wntg_verb_adv", ".gz", corpus("d000", SENTENCES)),
        ("raganato_eval/semeval2007", "", corpus("semeval2007", SENTENCES[::5])),
        ("raganato_eval/ALL", "", corpus("senseval2", held_out)),
    ]:
        write(root / f"wordnet/{stem}.data.xml.gz", xml)
        write(root / f"wordnet/{stem}.gold.key.txt{keys_suffix}", keys)
    write(root / "wordnet/syntagnet/SYNTAGNET_1.0.txt.gz", "# a note\n\n00000000v\t00000200n\tfire\tv\tgun\tn\n")
    return root


def make_encoder(folder):
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "fired",
        *SUBJECTS,
        *OBJECTS["fire.01"],
        *OBJECTS["fire.02"],
    ]
    BertTokenizer(vocab={word: row for row, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 4, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(words), initializer_range=0.1, **sizes)).save_pretrained(folder)
    return str(folder)
