"""From a path to its text."""

import codecs
import re
from pathlib import Path

from constructions.errors import InputError, TooLargeError
from constructions.files.limits import MAX_BYTES
from constructions.files.options import Reading

# UTF-32's mark begins with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive; save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook; save the sheet as CSV",
    b"\x93NUMPY": "a binary numpy file; write it with numpy.savetxt",
    b"\x1f\x8b": "compressed; unpack it first",
    b"%PDF-": "a PDF; give CSV or JSON",
}
# Western words have an accent here and there. A run of them is another script, misread.
_ANOTHER_SCRIPT = re.compile(r"[^\x00-\x7f]{4}")


def read_text(path: Path, reading: Reading) -> str:
    """The file's text, with "\\n" for every line end. Raises InputError or TooLargeError."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"the file is too large; the limit is {MAX_BYTES // 2**20} MiB")
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise InputError(f"this file is {kind}")
    text = _decode(data, reading)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        advice = _encoding_advice(reading, "utf-16")
        raise InputError(f"line {line} holds a zero byte. If this is text at all, {advice}")
    # Some Windows programs end a file with Ctrl-Z.
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes, reading: Reading) -> str:
    encoding = reading.encoding or _evident_encoding(data)
    try:
        return data.decode(encoding or "utf-8")
    except LookupError:
        raise InputError(f"{encoding!r} is not a known text encoding") from None
    except UnicodeError:
        if encoding:
            raise InputError(f"the text is not {encoding}; {_encoding_advice(reading)}") from None
    text = data.decode("cp1252", errors="replace")
    if "\ufffd" in text or _ANOTHER_SCRIPT.search(text):
        raise InputError(f"the text is not UTF-8 or Windows-1252; {_encoding_advice(reading)}")
    reading.notify(f"read as Windows-1252; if labels look wrong, {_encoding_advice(reading)}")
    return text


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # In UTF-16 without a mark, every digit comes with a zero byte on the same side.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if 8 * abs(even - odd) > len(data):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _encoding_advice(reading: Reading, example: str = "cp1251") -> str:
    return f"name the encoding, as in {reading.spell('encoding', example)}"
