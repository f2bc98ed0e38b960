"""Validated blobs and bundles, and the text of their words."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from sorigeul.runtime_c._native import ffi, lib
from sorigeul.runtime_c.memory import aligned
from sorigeul.runtime_c.results import RawWord
from sorigeul.runtime_c.status import StatusError, check
from sorigeul.runtime_c.word_lists import Entry, FilledLists, ListTable


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % lib.SG_ALIGNMENT)


class Blob:
    """A validated blob. It never changes, so threads may share it.

    The `filled` lists of its grammars lie after it in memory, so any word is known by an offset.
    """

    def __init__(self, data: bytes, filled: Mapping[int, FilledLists] | None = None) -> None:
        self.data, self.filled = data, dict(filled or {})
        self.list_offsets: dict[int, int] = {}
        whole = _padded(data)
        for grammar, lists in self.filled.items():
            self.list_offsets[grammar] = len(whole)
            whole += _padded(lists.data)
        self._memory = aligned(len(whole), whole)
        self.start = ffi.cast("char *", self._memory)
        self.model = ffi.new("sg_model *")
        self.header = ffi.cast("sg_header *", self._memory)
        status = lib.sg_load(self.model, self._memory, len(data))
        if status == lib.SG_ERROR_VERSION:
            found, known = self.header.version, lib.SG_BLOB_VERSION
            raise StatusError(f"blob format {found}, but this release reads formats up to {known}")
        check(status)
        self.sample_rate: int = self.model.sample_rate
        self.arena_size: int = lib.sg_arena_size(self.model)
        self.grammar_names = tuple(
            self._decode(ffi.string(lib.sg_grammar_name(self.model, index)))
            for index in range(self.model.grammar_count)
        )

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.data, self.filled)

    @property
    def parts(self) -> tuple[Blob, ...]:
        """One for each kind of input."""
        return (self,)

    @cached_property
    def grammars(self) -> list[Any]:
        """Each one's `sg_grammar_section`."""
        spans = self.section("sg_span", self.header.grammars)[0 : self.model.grammar_count]
        return [self.section("sg_grammar_section", span) for span in spans]

    @cached_property
    def list_tables(self) -> dict[int, ListTable]:
        """For the grammars that have word lists."""
        steps = self.section("sg_hmm_section", self.header.hmms).steps.count
        return {
            number: ListTable(self.model, number, grammar, steps)
            for number, grammar in enumerate(self.grammars)
            if grammar.lists.count
        }

    def with_entries(self, entries: Sequence[Entry]) -> Self:
        """The same blob with these entries, and no others, in its word lists."""
        filled = {number: table.fill(entries) for number, table in self.list_tables.items()}
        return type(self)(self.data, {n: lists for n, lists in filled.items() if lists.entries})

    @property
    def entries(self) -> list[Entry]:
        return list(dict.fromkeys(e for lists in self.filled.values() for e in lists.entries))

    def grammar_number(self, name: str) -> int:
        if name not in self.grammar_names:
            names = ", ".join(map(repr, self.grammar_names))
            raise StatusError(f"no grammar is named {name!r}; there are {names}")
        return self.grammar_names.index(name)

    def section(self, structure: str, span: Any) -> Any:
        return ffi.cast(f"{structure} *", self.start + span.offset)

    @property
    def takes_rows(self) -> bool:
        """For ink: whether a sentence of some grammar has more than one character."""
        return any(grammar.takes_rows for grammar in self.grammars)

    def raw_word(self, word: Any) -> RawWord:
        text, tags = word.text - self.start, word.tags - self.start
        return RawWord(text, tags, word.start, word.end, bool(word.joined))

    def text(self, words: Sequence[RawWord]) -> str:
        return self._write(lib.sg_text, self._c_words(words), len(words))

    def slots(self, words: Sequence[RawWord]) -> dict[str, str]:
        names = dict.fromkeys(name for word in words for name, _ in self.tags(word.tags_offset))
        c_words = self._c_words(words)
        return {
            name: self._write(lib.sg_slot, c_words, len(words), name.encode()) for name in names
        }

    def string(self, offset: int) -> str:
        return self._decode(ffi.string(self.start + offset))

    def tags(self, offset: int) -> list[tuple[str, str]]:
        tags = []
        while name := ffi.string(self.start + offset):
            value = ffi.string(self.start + offset + len(name) + 1)
            tags.append((self._decode(name), self._decode(value)))
            offset += len(name) + len(value) + 2
        return tags

    def _c_words(self, words: Sequence[RawWord]) -> Any:
        start = self.start
        fields = [
            (start + word.text_offset, start + word.tags_offset, word.start, word.end, word.joined)
            for word in words
        ]
        return ffi.new("sg_word[]", fields)

    def _write(self, function: Any, *arguments: Any) -> str:
        text = ffi.new("char[]", function(*arguments, ffi.NULL, 0) + 1)
        function(*arguments, text, len(text))
        return self._decode(ffi.string(text))

    @staticmethod
    def _decode(text: bytes) -> str:
        return text.decode(errors="replace")


class Bundle(Blob):
    """A speech blob and an ink blob. As a `Blob` it is the first, with the arena of the larger."""

    def __init__(self, data: bytes, filled: Mapping[int, FilledLists] | None = None) -> None:
        super().__init__(data, filled)
        bundle = ffi.new("sg_bundle *")
        check(lib.sg_load_bundle(bundle, self.start, len(data)))
        self.arena_size = lib.sg_bundle_arena_size(bundle)
        self.ink = Blob(data[ffi.cast("char *", bundle.ink.blob) - self.start :])

    @classmethod
    def of(cls, speech: Blob, ink: Blob) -> Self:
        return cls(_padded(speech.data[: speech.header.size]) + ink.data, speech.filled)

    @property
    def parts(self) -> tuple[Blob, ...]:
        return Blob(self.data[: self.header.size], self.filled), self.ink


def load_blob(data: bytes) -> Blob:
    """A bundle if another blob follows the first. Flash padding after a blob is ignored."""
    blob = Blob(data)
    rest = data[blob.header.size :].lstrip(b"\0")
    return Bundle(data) if rest[:1] == data[:1] else blob
