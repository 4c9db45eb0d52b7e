_MIB = 1024 * 1024

# Arrays and objects inside one another, in one value.
MAX_DEPTH = 128
# One JSON value, as it is saved.
MAX_JSON_BYTES = 16 * _MIB
# A text or binary piece, an attachment, or a JSON file with all its keys.
MAX_FILE_BYTES = 64 * _MIB
# One event, or one record of an append-only piece.
MAX_LINE_BYTES = _MIB
# A whole append-only piece, when it is read.
MAX_RECORDS_BYTES = 256 * _MIB
MAX_NOTE_LENGTH = 4096
# A file's name, leaving room for those of its lock and head in the 255 bytes that file systems allow.
MAX_NAME_BYTES = 200
# Validation stops after this many problems.
MAX_PROBLEMS = 20
MAX_SAFE_INTEGER = 2**53 - 1


def limit_text(size: int) -> str:
    return f"{size // 1024} KiB" if size < _MIB else f"{size // _MIB} MiB"
