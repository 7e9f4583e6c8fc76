"""All that decoding JSON from outside can raise."""

from msgspec import DecodeError

MALFORMED = (DecodeError, UnicodeDecodeError, RecursionError)
