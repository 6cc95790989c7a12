"""Downloads from a server on 127.0.0.1. The public addresses are never contacted."""

import gzip
import io
import re
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from psd_pipeline import PsdError
from psd_pipeline.cli import main
from psd_pipeline.corpora import download as downloading
from psd_pipeline.corpora.catalogue import SOURCES
from psd_pipeline.corpora.data import FRAMES, LITTLE_PRINCE, SEMCOR, VERBNET, locate
from psd_pipeline.corpora.download import content_checksum, download, file_checksum

FRAME_FILES = {"frames/a.xml": b"<frameset/>\n", "frames/b.xml": b"<frameset></frameset>\n"}
SEMCOR_FILES = {
    "Training_Corpora/SemCor/semcor.data.xml": b'<corpus><instance id="t0">ran</instance></corpus>',
    "Training_Corpora/SemCor/semcor.gold.key.txt": b"t0 run%2:38:00::\n",
}


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(f"repository-commit/{name}", content)
    return stream.getvalue()


def checksum(files):
    return content_checksum({name: file_checksum(content) for name, content in files.items()})


def pin(monkeypatch, name, files):
    monkeypatch.setitem(SOURCES, name, SOURCES[name]._replace(checksum=checksum(files)))


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.strip("/")
        self.server.requests.append(name)
        if name not in self.server.archives:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(self.server.archives[name]) + self.server.withheld))
        self.end_headers()
        self.wfile.write(self.server.archives[name])

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """Serves `archives[name]` in place of each source's address. Sources that share one still do."""
    monkeypatch.setenv("PSD_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.archives, server.requests, server.withheld = {}, [], 0
        local = {"": ""}
        for name, source in SOURCES.items():
            url = local.setdefault(source.url, f"http://127.0.0.1:{server.server_port}/{name}")
            monkeypatch.setitem(SOURCES, name, source._replace(url=url))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def frames(server, monkeypatch):
    server.archives["frames"] = zipped({**FRAME_FILES, "LICENSE": b"terms", "tools/unused.py": b""})
    pin(monkeypatch, "frames", FRAME_FILES)


def test_the_readers_files_and_the_licence_arrive_once(server, frames, tmp_path):
    assert main(["download", "frames"]) == main(["download", "frames"]) == 0
    assert files_in(locate(FRAMES)) == ["LICENSE", *FRAME_FILES]
    assert len(files_in(tmp_path)) == 3
    assert server.requests == ["frames"]


def test_packing_order_and_line_ends_dont_matter(server, frames):
    server.archives["frames"] = zipped(
        {name: content.replace(b"\n", b"\r\n") for name, content in reversed(FRAME_FILES.items())}
    )
    download(["frames"])
    assert files_in(locate(FRAMES)) == list(FRAME_FILES)


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (zipped({**FRAME_FILES, "frames/a.xml": b"changed"}), "checksum"),
        (zipped({**FRAME_FILES, "frames/c.xml": b"added"}), "checksum"),
        (zipped({"frames/a.xml": FRAME_FILES["frames/a.xml"]}), "checksum"),
        (zipped({"LICENSE": b"terms"}), "none of the expected files"),
        (b"<html>Please log in to this network</html>", "not a zip file"),
    ],
    ids=["changed", "added", "missing", "empty", "web page"],
)
def test_wrong_content_leaves_nothing(server, frames, tmp_path, archive, cause):
    server.archives["frames"] = archive
    with pytest.raises(PsdError, match=f"frames was not installed: .*{cause}"):
        download(["frames"])
    assert list((tmp_path / "data").iterdir()) == []


def test_a_dropped_connection_leaves_nothing_and_a_rerun_mends_it(server, frames, tmp_path):
    server.withheld = 100
    assert main(["download", "frames"]) == 1
    assert files_in(tmp_path) == []
    server.withheld = 0
    assert main(["download", "frames"]) == 0
    assert (locate(FRAMES) / "frames/b.xml").is_file()


def test_an_interruption_leaves_nothing(frames, tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(downloading, "content_checksum", interrupt)
    assert main(["download", "frames"]) == 130
    assert list((tmp_path / "data").iterdir()) == []


def test_a_file_past_the_limit_is_refused(frames, monkeypatch):
    monkeypatch.setattr(downloading, "MAX_FILE_BYTES", 15)
    with pytest.raises(PsdError, match="b.xml has more than 15 bytes"):
        download(["frames"])


def test_no_file_lands_outside_its_folder(server, tmp_path):
    server.archives["skeletons"] = zipped({"data/bolt/../../../../../stray.gold_skel": b""})
    with pytest.raises(PsdError, match="none of the expected files"):
        download(["skeletons"])
    assert files_in(tmp_path) == []


def test_the_defaults_go_on_past_a_failure_and_are_all_free_for_any_use(server, frames):
    with pytest.raises(PsdError, match="ewt was not installed: 404"):
        download()
    assert locate(FRAMES).is_dir()
    assert server.requests == ["frames", "old-frames", "skeletons", "ewt", "verbnet", "wordnet", "semcor"]
    assert not any(re.search("NC|only", SOURCES[name].licence) for name in server.requests)


def test_one_archive_gives_semcor_and_the_test_sets_as_their_readers_want_them(server, monkeypatch):
    tests = {"ALL.data.xml": b"<corpus/>", "ALL.gold.key.txt": b"t0 key\n"}
    packed = {f"Evaluation_Datasets/ALL/{name}": content for name, content in tests.items()}
    server.archives["semcor"] = zipped(SEMCOR_FILES | packed)
    pin(monkeypatch, "wsd-tests", tests)
    monkeypatch.setattr(downloading, "SEMCOR_INSTANCES", 1)
    download(["semcor", "wsd-tests"])
    assert files_in(locate(SEMCOR)) == ["semcor.data.xml.gz", "semcor.gold.key.txt.gz"]
    assert gzip.decompress((locate(SEMCOR) / "semcor.gold.key.txt.gz").read_bytes()) == b"t0 run%2:38:00::\n"
    assert files_in(locate(SOURCES["wsd-tests"].folder)) == ["ALL.data.xml.gz", "ALL.gold.key.txt"]
    assert server.requests == ["semcor"]


def test_a_partial_semcor_is_refused(server):
    server.archives["semcor"] = zipped(SEMCOR_FILES)
    with pytest.raises(PsdError, match="226,036 instances"):
        download(["semcor"])


def test_a_mistyped_name_stops_everything(server, frames):
    with pytest.raises(PsdError, match="Choose from: frames"):
        download(["frames", "frame"])
    assert server.requests == []


def test_a_missing_source_names_the_command_that_fetches_it(frames, tmp_path):
    with pytest.raises(PsdError, match="`psd download frames --data .*mine'?`"):
        locate(FRAMES, tmp_path / "mine")
    assert main(["download", "frames", "--data", str(tmp_path / "mine")]) == 0
    assert locate(FRAMES, tmp_path / "mine").is_dir()


def test_a_conversion_is_said_to_have_no_address():
    for attempt in (lambda: locate(LITTLE_PRINCE), lambda: download(["little-prince"])):
        with pytest.raises(PsdError, match="no public address") as raised:
            attempt()
        assert "psd download" not in str(raised.value)


def archived_files(data, source):
    with tarfile.open(data / f"{source.folder}.tar.xz", "r|xz") as archive:
        for member in archive:
            if member.isfile():
                yield member.name.partition("/")[2], archive.extractfile(member).read()


def test_the_real_verbnet_passes_its_check(server, data):
    server.archives["verbnet"] = zipped(dict(archived_files(data, SOURCES["verbnet"])))
    download(["verbnet"])
    assert len(list(locate(VERBNET).glob("verbnet3.4/*.xml"))) == 329


@pytest.mark.parametrize("name", ["frames", "old-frames", "skeletons", "ewt", "wordnet"])
def test_the_checksums_are_those_of_the_training_data(data, name):
    source = SOURCES[name]
    files = archived_files(data, source)
    checksums = {path: file_checksum(content) for path, content in files if re.fullmatch(source.paths, path)}
    assert content_checksum(checksums) == source.checksum
