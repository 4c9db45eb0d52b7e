import codecs

from .errors import CorruptStateError, Place

BOM = "\ufeff"
# What JavaScript's `trim` removes, which is not what `str.strip` does.
WHITE_SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))


def decode_text(content: bytes, file: str) -> str:
    """Reads UTF-8, and UTF-16 with a byte order mark as PowerShell saves it. The mark is not part of the text."""
    if is_utf16(content):
        if len(content) % 2:
            raise CorruptStateError(file, Place(), "This UTF-16 text is cut short")
        return content.decode("utf-16", "surrogatepass")
    try:
        return content.decode().removeprefix(BOM)
    except UnicodeDecodeError as error:
        before = content[: error.start].decode().removeprefix(BOM)
        raise CorruptStateError(file, place_of(before, len(before)), "This is not UTF-8") from None


def encode_text(text: str) -> bytes:
    """A text that itself begins with a byte order mark gets a second, so that it reads back whole."""
    return (BOM + text if text.startswith(BOM) else text).encode()


def is_utf16(content: bytes) -> bool:
    return content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def place_of(text: str, offset: int) -> Place:
    return Place(text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))
