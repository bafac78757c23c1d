import pytest

from pqcinblock.inputs.text import as_text
from support import PAYMENT, bitcoin_block

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
WESTERN = ["µs", "50 ± 2", "Né", "São João – média", "½"]
OTHER = ["Подпись", "签名方案", "δ-1", "서명", "توقيع"]


@pytest.mark.parametrize("template", ["variant,mean_verify\n{},1\n", 'name = "{}"\n'])
@pytest.mark.parametrize("words", WESTERN + OTHER)
def test_a_short_file_is_not_misread(template, words):
    text = template.format(words)
    encodings = [*UNICODE, "cp1252"] if words in WESTERN else UNICODE
    assert [name for name in encodings if as_text(text.encode(name)) != text] == []


@pytest.mark.parametrize("content", [bitcoin_block(42), bitcoin_block(3) + b"\0", PAYMENT])
def test_a_block_is_not_text_even_if_all_its_bytes_are_characters(content):
    assert as_text(content) == ""
