"""Which instantiation of its template each launch of each case gets."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from .. import c_text
from ..errors import BuildError
from ..reading.datatypes import Value, spelling
from ..reading.declarations import Declarations, Entry, Test
from ..reading.templates import Template
from .cases import Case

MOST_INSTANCES = 10_000

# The axes that a template names, in order, with their values.
_Key = tuple[tuple[str, Value], ...]


class Instance(NamedTuple):
    template: Template
    name: str
    values: dict[str, Value]
    # The symbols that some case launches.
    launched: set[str]
    existing: Path | None


class Instances:
    def __init__(
        self,
        declarations: Declarations,
        cases: Mapping[Test, list[Case]],
        prefix: str,
        has_cpp: bool,
    ) -> None:
        """`prefix` tells this unit's symbols from those of every other in an executable."""
        self.entries, self._prefix, self._has_cpp = declarations.entries, prefix, has_cpp
        # For each template, one value of every axis that it may be given.
        self._samples: dict[Path, dict[str, Value]] = {
            e.template: {} for e in self.entries.values()
        }
        for test in cases:
            for entry in map(self.entries.__getitem__, test.runs):
                firsts = [pair for axis in test.axes for pair in zip(axis.names, axis.rows[0])]
                for axis, choice in (*entry.fixed.items(), *firsts):
                    self._samples[entry.template].setdefault(axis, choice.value)
        self.templates = {
            path: Template(path, declarations.sources, set(samples))
            for path, samples in self._samples.items()
        }
        # What each template defines, without specializations.
        self.defined: dict[Path, list[Entry]] = {path: [] for path in self.templates}
        for entry in self.entries.values():
            self._admit(entry)

        launches = [
            (entry, self._key(entry, case.values))
            for test in cases
            if not self.absent(test)
            for case in cases[test]
            for entry in map(self.entries.__getitem__, test.runs)
        ]
        self._asked: dict[Path, dict[_Key, None]] = {path: {} for path in self.templates}
        for entry, key in launches:
            self._asked[entry.template][key] = None
        self._lenders: dict[tuple[str, tuple[str, ...]], tuple[list[str], dict[_Key, _Key]]] = {}
        self._by_key: dict[tuple[Path, _Key], Instance] = {}
        for entry, key in launches:
            self._instance(entry, key).launched.add(entry.symbol)

    def _admit(self, entry: Entry) -> None:
        template = self.templates[entry.template]
        if entry.symbol not in template.words and not template.unknown_includes:
            raise BuildError(entry.site, f"{template.path.name} has no CT({entry.name})")
        if entry.name == entry.symbol:
            self.defined[entry.template].append(entry)
        for parameter in entry.parameters:
            template.words.update(c_text.words(parameter.type))

    @property
    def all(self) -> list[Instance]:
        return list(self._by_key.values())

    def absent(self, test: Test) -> list[Path]:
        """The files of a test that this backend cannot compile."""
        entries = (self.entries[name] for name in test.runs)
        cpp = [e.existing or e.template for e in entries if self.templates[e.template].is_cpp]
        return [] if self._has_cpp else cpp

    def of_case(self, test: Test, case: Case) -> list[Instance]:
        entries = () if self.absent(test) else map(self.entries.__getitem__, test.runs)
        found = (self._instance(entry, self._key(entry, case.values)) for entry in entries)
        return list({instance.name: instance for instance in found}.values())

    def symbol(self, entry: Entry, values: Mapping[str, Value]) -> str:
        """That of a ct_instance_."""
        return f"ct_instance_{entry.symbol}_{self._instance(entry, self._key(entry, values)).name}"

    def _key(self, entry: Entry, values: Mapping[str, Value]) -> _Key:
        """Cases that differ only in axes that the template does not name get the same."""
        values = {**values, **{name: choice.value for name, choice in entry.fixed.items()}}
        template = self.templates[entry.template]
        return tuple((name, values[name]) for name in sorted(values) if template.names(name))

    def _instance(self, entry: Entry, key: _Key) -> Instance:
        key = self._completed(entry, key)
        if (entry.template, key) not in self._by_key:
            if len(self._by_key) == MOST_INSTANCES:
                cause = f"over {MOST_INSTANCES:,} instantiations in one variant"
                raise BuildError(entry.site, f"{cause}; split it with %PARAM%")
            # The name does not depend on the other instances, so compiled ones can be kept.
            words = [bytes(entry.template), *(f"{a}={spelling(v)}".encode() for a, v in key)]
            name = f"{self._prefix}_{hashlib.sha256(b' '.join(words)).hexdigest()[:12]}"
            instance = Instance(
                self.templates[entry.template], name, dict(key), set(), entry.existing
            )
            self._by_key[entry.template, key] = instance
        return self._by_key[entry.template, key]

    def _completed(self, entry: Entry, key: _Key) -> _Key:
        """The template's other kernels must compile too, so they borrow the axes that only they
        use: from an instantiation that is needed anyway, where one agrees with the rest."""
        names = tuple(name for name, _ in key)
        if (entry.name, names) not in self._lenders:
            missing = self._borrowed(entry, names)
            lenders: dict[_Key, _Key] = {}
            for other in self._asked[entry.template] if missing else ():
                if dict(other).keys() >= set(missing):
                    lenders.setdefault(tuple(pair for pair in other if pair[0] in names), other)
            self._lenders[entry.name, names] = missing, lenders
        missing, lenders = self._lenders[entry.name, names]
        if not missing:
            return key
        lender = dict(lenders.get(key) or next(iter(lenders.values()), ()))
        lender = lender or self._samples[entry.template]
        return tuple(sorted([*key, *((name, lender[name]) for name in missing)]))

    def _borrowed(self, entry: Entry, present: tuple[str, ...]) -> list[str]:
        """Never an axis that the kernel itself uses, or whose absence the template provides for."""
        template = self.templates[entry.template]
        missing = (template.axes & template.words) - set(present) - template.macros.bodies.keys()
        if missing:
            missing -= template.asked_words | template.needs(entry.symbol)
        return sorted(missing)
