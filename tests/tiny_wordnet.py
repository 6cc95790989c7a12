"""A WordNet of a few synsets in Princeton's file format, with corpora in Raganato's."""

from collections import defaultdict

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
KEY_DIGITS = {"n": 1, "v": 2, "a": 3, "r": 4}
LINE = 200  # every line is as long, so a synset's offset follows from its place

# A name for each synset, and its part of speech, lemmas, hypernym and gloss.
SYNSETS = {
    "shoot": ("v", ["fire", "shoot"], None, 'rockets guns; "we fired arrows"'),
    "sack": ("v", ["fire"], None, 'clerks nurses; "they fired cooks and we fired nurses"'),
    "happen": ("v", ["take_place"], None, "she he"),
    "take": ("v", ["take"], None, "they"),
    "weapon": ("n", ["weapon"], None, "guns"),
    "gun": ("n", ["gun"], "weapon", "rockets"),
    "gunman": ("n", ["gun"], None, "clerks"),
    "mouse": ("n", ["mouse"], None, "cooks"),
    "place": ("n", ["place"], None, "we"),
}
FIRE_KEYS = {"fire.01": "fire%2:00:00::", "fire.02": "fire%2:00:01::"}


def wordnet_files():
    members = {pos: [name for name, synset in SYNSETS.items() if synset[0] == pos] for pos in FILES}
    offsets = {name: f"{LINE * place:08}" for names in members.values() for place, name in enumerate(names)}
    files, senses, keys = defaultdict(str), defaultdict(list), []
    for name, (pos, lemmas, hypernym, gloss) in SYNSETS.items():
        words = " ".join(f"{lemma} {len(senses[lemma, pos])}" for lemma in lemmas)
        pointers = f"001 @ {offsets[hypernym]} {pos} 0000" if hypernym else "000"
        line = f"{offsets[name]} 00 {pos} {len(lemmas):02} {words} {pointers} {'00 ' * (pos == 'v')}| {gloss}"
        files[f"data.{FILES[pos]}"] += line.ljust(LINE - 1) + "\n"
        for lemma in lemmas:
            number = len(senses[lemma, pos])
            keys.append(f"{lemma}%{KEY_DIGITS[pos]}:00:{number:02}:: {offsets[name]} {number + 1} 0\n")
            senses[lemma, pos].append(offsets[name])
    for (lemma, pos), own in sorted(senses.items()):
        files[f"index.{FILES[pos]}"] += f"{lemma} {pos} {len(own)} 0 {len(own)} 0 {' '.join(own)}\n"
    empty = {pattern.format(name): "" for name in FILES.values() for pattern in ("data.{}", "index.{}", "{}.exc")}
    return empty | files | {"index.sense": "".join(keys), "lexnames": "00 all 1\n", "noun.exc": "mice mouse\n"}


def corpus(name, sentences):
    """The XML and the keys of (subject, object, roleset) sentences about firing."""
    rows = [
        f'<sentence><wf lemma="{who}" pos="PRON">{who}</wf>'
        f'<instance id="{name}.t{number}" lemma="fire" pos="VERB">fired</instance>'
        f'<wf lemma="{what[:-1]}" pos="NOUN">{what}</wf></sentence>'
        for number, (who, what, _) in enumerate(sentences)
    ]
    keys = (f"{name}.t{number} {FIRE_KEYS[roleset]}\n" for number, (_, _, roleset) in enumerate(sentences))
    return f"<corpus><text>{'</text><text>'.join(rows)}</text></corpus>", "".join(keys)
