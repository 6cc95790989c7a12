from collections import Counter
from pathlib import Path

import pytest

from psd_pipeline import InputError
from psd_pipeline.cli import main
from psd_pipeline.corpora.ewt import read_ewt
from psd_pipeline.corpora.frame_examples import read_frame_examples
from psd_pipeline.frames import parse_frames
from psd_pipeline.inventory import Inventory, shipped_inventory
from psd_pipeline.records import Argument

NEW = b"""<frameset><predicate lemma="zap"><roleset id="zap.01" name="hit with a beam">
<aliases><alias pos="v">zap</alias><alias pos="v">zap out</alias></aliases>
<roles><role n="0" descr="zapper"/><role n="m" descr="place"/></roles>
<lexlinks><lexlink class="hit-18.1" resource="VerbNet"/><lexlink class="Harm" resource="FrameNet"/></lexlinks>
<example><text>Bees *T*-1 zap wasps</text><propbank><rel relloc="2">zap</rel>
<arg type="ARG1" start="3" end="3">wasps</arg></propbank></example>
<example><text>Bees zap wasps</text><propbank><rel relloc="0">zap</rel></propbank></example>
</roleset></predicate></frameset>"""
OLD = b"""<frameset><predicate lemma="zap"><roleset id="zap.07" name="hit with a beam">
<aliases><alias pos="v" framenet="Harm">zap</alias></aliases>
<roles><role n="0" descr="zapper"><vnrole vncls="18.1"/></role></roles>
<example><text>Bees zap now.</text><rel>zap</rel><arg n="m" f="tmp">now</arg></example>
</roleset><roleset id="zap.08" name="go fast"><aliases><alias pos="v">zap</alias></aliases></roleset>
</predicate></frameset>"""


def frames(content):
    return {frame.id: frame for frame in parse_frames(content, Path("zap.xml"))}


def test_version_3_4():
    frame = frames(NEW)["zap.01"]
    assert (frame.frameset, frame.aliases, frame.roles) == (
        "zap",
        (("zap", "v"), ("zap_out", "v")),
        {"0": "zapper"},
    )
    assert (frame.verbnet, frame.framenet) == (("hit-18.1",), ("Harm",))


def test_version_3_1():
    frame = frames(OLD)["zap.07"]
    assert (frame.verbnet, frame.framenet) == (("18.1",), ("Harm",))
    assert frame.examples[0].arguments == (("ARGM-TMP", "now", None, None),)


def test_a_dropped_id_is_carried_over_only_to_a_clear_successor():
    inventory = Inventory.from_bytes(Inventory.from_frames(frames(NEW), frames(OLD)).to_bytes())
    assert [inventory.current(roleset) for roleset in ("zap.01", "zap.07", "zap.08")] == [
        "zap.01",
        "zap.01",
        "",
    ]


def test_examples_lose_their_traces_and_bad_ones_are_counted():
    skipped = Counter()
    (sentence,) = read_frame_examples(frames(NEW).values(), skipped)
    assert sentence.words == ["Bees", "zap", "wasps"]
    assert (sentence.predicates[0].index, sentence.predicates[0].arguments) == (1, [Argument("ARG1", 2, 3)])
    assert skipped.total() == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (NEW.replace(b"</roles>", b"</role>"), "zap.xml, line 3: malformed XML: mismatched tag"),
        (NEW.replace(b'id="zap.01"', b""), "zap.xml, line 1: a roleset needs an ID"),
        (OLD.replace(b"zap.08", b"zap.07"), "zap.xml, line 5: the roleset zap.07 is defined twice"),
        (b"<html/>", "starts with <frameset>"),
    ],
)
def test_a_malformed_file_names_file_and_line(content, message):
    with pytest.raises(InputError, match=message):
        frames(content)


def test_the_command_rebuilds_the_shipped_index(data, tmp_path):
    assert main(["index", "--data", str(data), "--output", str(tmp_path)]) == 0
    assert (tmp_path / "index.json").read_bytes() == shipped_inventory().to_bytes()
    assert len(shipped_inventory().rolesets) == 11_205


def test_ewt_joins_to_its_skeletons(data):
    sentences = read_ewt("dev", data, Counter())
    assert (len(sentences), sum(len(sentence.predicates) for sentence in sentences)) == (1940, 4913)
