import pytest

from psd_pipeline import InputError
from psd_pipeline.corpora.examples import read_examples
from psd_pipeline.inventory import shipped_inventory
from psd_pipeline.words import tokenize

EXPECTED = [("She [kicked] it, hard.", "kick.01"), ("A [café] opened.", "")]


def read(tmp_path, content):
    path = tmp_path / "examples.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_examples(path, shipped_inventory())


@pytest.mark.parametrize(
    "content",
    [
        'text,roleset\n"She [kicked] it, hard.",kick.01\nA [café] opened.,-\n',
        "text\troleset\nShe [kicked] it, hard.\tKick.01\nA [café] opened.\t-",
        "\ufeffOur examples;;\r\n;;\r\nID;Roleset;TEXT\r\n1;kick-01;She [kicked] it, hard.\r\n"
        ";;\r\n2;-;A [café] opened.\r\n",
        "sep=;\rtext ; roleset\rShe [kicked] it, hard. ; kick.1\rA [café] opened.;–\r",
        '{"text": "She [kicked] it, hard.", "roleset": "kick.01"}\n\n{"Text": "A [café] opened.", "Roleset": "-"}\n',
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    assert [(example.marked, example.roleset) for example in read(tmp_path, content)] == EXPECTED


def test_quotes_in_a_typed_tsv_are_text(tmp_path):
    (example,) = read(tmp_path, 'text\troleset\n"Go," she [said].\tsay.01\n')
    assert example.text == '"Go," she said.'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,roleset\n\nShe kicked it.,kick.01", "line 3: the text has no word in square brackets"),
        ("text,roleset\n[She] [kicked] it.,kick.01", "line 2: the text has more than one pair"),
        (
            "text,roleset\nShe [kicked] it.,kick.77",
            "line 2: there is no roleset kick.77. Choose among kick.01, ",
        ),
        ("text,roleset\nShe [kicked] it.,", "line 2: the roleset is empty"),
        ("text,roleset\nShe [kicked] it, hard.,kick.01", "line 2: the row has more cells"),
        ('text,roleset\n"She [kicked] it.,kick.01', "line 2: the row's double quotes"),
        ("She [kicked] it.,kick.01", "no header row"),
        ('{"text": "She [kicked] it."}', 'line 1: the field "roleset" is missing'),
        ("text,roleset\nA [café].,-".encode("cp1252"), "line 2: the file is not UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("text", "head"),
    [
        ("She [gave up] chess.", "gave"),
        ("We [co-wrote] it.", "wrote"),
        ("A [write-off].", "write"),
        ("He['s] in.", "'s"),
    ],
)
def test_the_head_of_what_is_bracketed(tmp_path, text, head):
    (example,) = read(tmp_path, f"text\troleset\n{text}\t-")
    assert example.token(tokenize(example.text)).text == head
