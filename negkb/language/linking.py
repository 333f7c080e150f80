"""Finds the names of entities and properties in a sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from negkb.facts import Facts
from negkb.ids import is_id, is_property, is_wikidata
from negkb.language.lattice import CONTENT, Lattice, Span, key_singulars
from negkb.language.lookup import MATCH_COSTS, Candidate, Match, Names, standing
from negkb.language.pieces import NO_MEANING, Meaning, Piece, Sense, Tag
from negkb.language.plausibility import Plausibility
from negkb.language.spelling import likely_slips
from negkb.language.text import name_key, stem_key
from negkb.language.wording import (
    IMPLIED,
    KINDS,
    NICKNAMES,
    NOUNS,
    PREPOSITIONS,
    REFERENTS,
    SMALL_WORDS,
    TERMS,
    VERBS,
)

_LONGEST_NAME, _LONGEST_PROPERTY = 14, 6
_MOST_CANDIDATES, _MOST_FRUGAL_CANDIDATES, _MOST_REQUESTS = 10, 3, 6
# Ordinary words in lower case only name what is at least this prominent.
_WELL_KNOWN = 4.0
_WITHIN_NAMES = frozenset(("of", "the", "for", "in", "and", "de"))


class Form(NamedTuple):
    """A key to look up for a span."""

    span: Span
    key: str
    is_inflected: bool = False
    # The key is what the tables of wording say that the span means.
    is_rephrased: bool = False
    # For an adjective: how things that it describes are related to what the key names.
    meaning: Meaning | None = None


class Linker:
    def __init__(self, facts: Facts, names: Names, plausibility: Plausibility) -> None:
        self._facts, self._names, self._plausibility = facts, names, plausibility
        self._most = _MOST_FRUGAL_CANDIDATES if names.frugal else _MOST_CANDIDATES

    def link(self, text: str) -> Lattice:
        lattice = Lattice(text)
        if self._names.frugal:
            self._add_names(lattice, _likely_spans(lattice))
        else:
            spans = lattice.spans(_LONGEST_NAME)
            self._add_names(lattice, [span for span in spans if not _ends_loosely(lattice, span)])
            self.add_properties(lattice, list(lattice.spans(_LONGEST_PROPERTY)))
        self._add_ids(lattice)
        return lattice

    def candidates(self, name: str) -> Sequence[Candidate]:
        """What a name that stands alone may mean, the likeliest first."""
        key = name_key(name)
        keys = [key, *key_singulars(key)[:1], key.removeprefix("the "), key.removeprefix("a ")]
        keys = [NICKNAMES[each] for each in keys if each in NICKNAMES] or keys
        keys = list(dict.fromkeys([REFERENTS[key][0], *keys] if key in REFERENTS else keys))
        found = [
            each for bearers in self._names.items(keys, {key: name.strip()}) for each in bearers
        ]
        return self._best(found or self._names.similar(key))

    def properties(self, key: str) -> Sequence[Candidate]:
        return self._names.properties([key])[0]

    def add_corrections(self, lattice: Lattice, spans: Sequence[Span]) -> None:
        """Add what the spans may be misspellings of."""
        for span in spans:
            key, single = lattice.key(span), span[1] - span[0] == 1
            if single and not lattice.is_capital(span[0]):
                for word in likely_slips(key):
                    if word in SMALL_WORDS or word in NOUNS or word in VERBS or word in REFERENTS:
                        lattice.add_wording(span, word, CONTENT)
            forms = [(key, False), *((each, True) for each in key_singulars(key)[:1])]
            for form, inflected in forms:
                found = self._names.similar(form)
                known = [each for each in found if not single or each.prominence >= _WELL_KNOWN]
                self._add_bearers(lattice, span, known, inflected=inflected)

    def add_properties(self, lattice: Lattice, spans: Sequence[Span]) -> None:
        spans = [span for span in spans if not lattice.small.issuperset(range(*span))]
        keys = list(map(lattice.key, spans))
        for span, key, found in zip(spans, keys, self._names.properties(keys), strict=True):
            if not found:
                continue
            worded = stem_key(key) in VERBS or any(k in NOUNS for k in (key, *key_singulars(key)))
            words = key.split()
            worded = worded or (words[-1] in PREPOSITIONS and self._is_worded(words[:-1]))
            # The tables know the everyday senses of a word better than Wikidata's aliases do.
            is_vague = worded or (len(key) < 5 and found[0].match is not Match.LABEL)
            found = [each for each in found if not is_vague or not is_wikidata(each.id)]
            if found and (words[0] not in PREPOSITIONS or found[0].match is Match.LABEL):
                self._add_property(lattice, span, found)

    def _is_worded(self, words: Sequence[str]) -> bool:
        key = " ".join(word for word in words if word not in ("is", "was", "has", "a", "the"))
        return stem_key(key) in VERBS or any(each in NOUNS for each in (key, *key_singulars(key)))

    def _add_property(self, lattice: Lattice, span: Span, found: Sequence[Candidate]) -> None:
        key = lattice.key(span)
        words = key.split()
        is_verb = words[-1] in PREPOSITIONS or words[0] == "has" or words[0].endswith("ed")
        weights = {
            Sense(each.id, not is_verb): 1.0 if each.match is Match.LABEL else 0.5 for each in found
        }
        is_own = not is_wikidata(found[0].id)
        cost = CONTENT + (-0.1 if is_own else 0.4) + 0.5 * lattice.is_capital(span[0])
        # A phrase that the tables can put together is theirs, unless they make no sense of it.
        cost += len(words) * (not is_own and lattice.known.issuperset(range(*span)))
        lattice.add_relation(
            span, cost, Tag.VERB if is_verb else Tag.NOUN, key, Meaning(weights, {})
        )

    def _add_names(self, lattice: Lattice, spans: Sequence[Span]) -> None:
        forms = [form for span in spans for form in self._forms(lattice, span)]
        typed = {
            form.key: lattice.typed(form.span, form.key)
            for form in forms
            if self._names.frugal and not form.is_rephrased
        }
        found = self._names.items([form.key for form in forms], typed)
        self._facts.prefetch(each.id for bearers in found for each in bearers[: self._most])
        named: dict[Span, list[tuple[Form, Sequence[Candidate]]]] = {}
        for form, bearers in zip(forms, found, strict=True):
            if bearers and form.meaning:
                self._add_adjective(lattice, form, bearers)
            elif bearers:
                named.setdefault(form.span, []).append((form, bearers))
        for span, each in named.items():
            each = [pair for pair in each if pair[0].is_rephrased] or each
            best, _ = max(each, key=lambda pair: max(map(standing, pair[1])))
            bearers = [candidate for _, some in each for candidate in some]
            # "British prime ministers" are all of them, and not Britain's present one.
            discount = 0.8 * (best.is_rephrased and best.is_inflected and span[1] - span[0] > 1)
            self._add_bearers(
                lattice, span, bearers, inflected=best.is_inflected, discount=discount
            )
        for index, word in enumerate(lattice.words):
            if word.endswith("less") and index not in lattice.known:
                self._add_lacking(lattice, (index, index + 1), word.removesuffix("less"))

    def _forms(self, lattice: Lattice, span: Span) -> Iterator[Form]:
        """The keys under which the span may be found."""
        key, frugal = lattice.key(span), self._names.frugal
        forms = [Form(span, key), *(Form(span, each, True) for each in key_singulars(key))]
        rephrased = []
        for form in forms:
            adjective, _, noun = form.key.partition(" ")
            if form.key in NICKNAMES:
                rephrased.append(form._replace(key=NICKNAMES[form.key], is_rephrased=True))
            elif form.key in REFERENTS:
                name, meaning = REFERENTS[form.key]
                rephrased.append(form._replace(key=name, is_rephrased=True, meaning=meaning))
            elif adjective in REFERENTS and noun in TERMS["offices"]:
                office = f"{noun} of {REFERENTS[adjective][0]}"
                rephrased.append(form._replace(key=office, is_rephrased=True))
        yield from rephrased
        if not frugal:
            yield from forms
        elif not rephrased or rephrased[0].meaning:
            last = span[1] - 1
            is_name = lattice.is_capital(last) and not lattice.tokens[last].possessive
            yield from forms[:1] if is_name else forms[1:2] or forms

    def _add_adjective(self, lattice: Lattice, form: Form, bearers: Sequence[Candidate]) -> None:
        piece = Piece(
            Tag.ADJECTIVE,
            lattice.key(form.span),
            meaning=form.meaning or NO_MEANING,
            candidates=self._best(bearers),
            plural=form.is_inflected,
        )
        lattice.add(form.span, CONTENT - 0.3, piece)

    def _add_lacking(self, lattice: Lattice, span: Span, name: str) -> None:
        if found := self._best(self._names.items([NICKNAMES.get(name, name)], {})[0]):
            lacked = Piece(Tag.NAME, name, candidates=found)
            lattice.add(span, 2 * CONTENT, lacked, Piece(Tag.LESS, "less"))

    def _add_bearers(
        self,
        lattice: Lattice,
        span: Span,
        bearers: Sequence[Candidate],
        *,
        inflected: bool,
        discount: float = 0,
    ) -> None:
        key, positions = lattice.key(span), range(*span)
        capital, single = any(map(lattice.is_capital, positions)), len(positions) == 1
        ordinary = lattice.known.issuperset(positions) and not capital
        base = next(iter(key_singulars(key)), key) if inflected else key
        if single and not capital and span[0] in lattice.small:
            return
        if key[0].isdigit() and key.endswith((" century", "0s")):
            return
        groups: dict[Tag, list[Candidate]] = {}
        for each in self._best(bearers):
            groups.setdefault(self._tag(each), []).append(each)
        # A word that is a common noun too only names something well known.
        ordinary = ordinary or (Tag.CLASS in groups and not capital)
        for tag, found in groups.items():
            best = found[0]
            cost = CONTENT + 0.5 + MATCH_COSTS[best.match] - 0.08 * min(best.prominence, 8)
            if not is_wikidata(best.id):
                pass
            elif tag is Tag.ADJECTIVE and (ordinary or base in REFERENTS):
                continue
            elif tag is Tag.CLASS:
                is_verb = (
                    single and stem_key(key) in VERBS and base not in KINDS and base not in NOUNS
                )
                if best.match is Match.LOOSE or (is_verb and best.prominence < _WELL_KNOWN):
                    continue
                # Few members of anything are also filed under a class for them.
                is_members = "member" in key and "P31" in self._plausibility.roles(best.id)
                is_relation = base in NOUNS and lattice.words[span[1] : span[1] + 1] == ["of"]
                if is_relation and base not in KINDS and base not in TERMS["offices"]:
                    continue
                cost += _ragged_edges(lattice, span) + 2.5 * is_members + is_relation
            elif (
                single
                and ordinary
                and best.match is Match.SHORT
                and self._plausibility.is_person(best.id)
            ):
                continue
            elif single and (
                (ordinary and best.prominence < _WELL_KNOWN) or _is_number(lattice, span[0])
            ):
                continue
            else:
                # More fellows are recorded as members than as having a fellowship.
                cost += 1.2 * ordinary + 2.5 * base.startswith("fellow of")
                cost += _ragged_edges(lattice, span)
            possessive = lattice.tokens[span[1] - 1].possessive or (
                inflected and tag is Tag.NAME and self._plausibility.is_person(best.id)
            )
            plural = inflected or (tag is Tag.CLASS and self._is_plural(key, best.id))
            piece = Piece(
                tag,
                key_singulars(key)[0] if plural else key,
                meaning=IMPLIED["demonym"] if tag is Tag.ADJECTIVE else NO_MEANING,
                candidates=tuple(found),
                plural=not possessive and plural,
                possessive=possessive,
            )
            lattice.add(span, cost - discount, piece)

    def _is_plural(self, alias: str, id: str) -> bool:
        is_singular = alias.endswith("ss") or (self._facts.label(id) or "").endswith("s")
        return not is_singular and bool(key_singulars(alias))

    def _tag(self, candidate: Candidate) -> Tag:
        if candidate.match is Match.DEMONYM:
            return Tag.ADJECTIVE
        return Tag.CLASS if (self._facts.label(candidate.id) or "")[:1].islower() else Tag.NAME

    def _best(self, bearers: Sequence[Candidate]) -> tuple[Candidate, ...]:
        best: dict[str, Candidate] = {}
        for each in sorted(bearers, key=standing, reverse=True):
            best.setdefault(each.id, each)
        return tuple(best.values())[: self._most]

    def _add_ids(self, lattice: Lattice) -> None:
        """An id names its entity, together with the label before it in "Douglas Adams (Q42)"."""
        for index, token in enumerate(lattice.tokens):
            id = token.word.upper().removesuffix("S")
            if not is_id(id) or (label := self._facts.label(id)) is None:
                continue
            words = name_key(label).split()
            named = "(" in token.before and lattice.words[:index][-len(words) :] == words
            span = (index - len(words) if named else index), index + 1
            if is_property(id):
                lattice.add_relation(span, 0, Tag.NOUN, id, Meaning({Sense(id, True): 1.0}, {}))
                continue
            possessive = token.possessive or lattice.text[token.end :][:3] in (")'s", ")’s")
            tag = Tag.CLASS if label[0].islower() else Tag.NAME
            candidates = (Candidate(id, Match.LABEL, 0),)
            piece = Piece(tag, token.word, candidates=candidates, possessive=possessive)
            lattice.add((span[0], span[1] + (possessive and not token.possessive)), 0, piece)


def _ends_loosely(lattice: Lattice, span: Span) -> bool:
    last = span[1] - 1
    return lattice.words[last] in TERMS["unfinished"] and not lattice.is_capital(last)


def _is_number(lattice: Lattice, index: int) -> bool:
    """As in "3 children" and "in 1917", and unlike "who directed 1917"."""
    word = lattice.words[index]
    return word.isdigit() and (len(word) < 3 or lattice.words[index - 1] == "in")


def _ragged_edges(lattice: Lattice, span: Span) -> float:
    """The cost of a name that begins or ends with a small word."""
    first, last = span[0], span[1] - 1
    small = [index in lattice.small and not lattice.is_capital(index) for index in (first, last)]
    return 0.3 * small[0] + (small[0] and lattice.words[first] != "the") + small[1]


def _likely_spans(lattice: Lattice) -> list[Span]:
    """The few spans that are worth a request each."""

    def is_content(index: int) -> bool:
        word = lattice.words[index]
        if is_id(word.upper()) or word.isdigit():
            return False
        is_kind = any(each in KINDS for each in (word, *key_singulars(word)))
        return lattice.is_capital(index) or index not in lattice.known or is_kind

    def splits(index: int) -> bool:
        """Whether a cut before this word goes through what looks like one name."""
        if not 0 < index < len(lattice.words) or lattice.words[index - 1] in REFERENTS:
            return False
        alike = lattice.tokens[index - 1].capital == lattice.tokens[index].capital
        return alike and is_content(index - 1) and is_content(index)

    def runs() -> Iterator[tuple[int, Span]]:
        for start, end in lattice.spans(_LONGEST_NAME):
            inner = [index for index in range(start, end) if not is_content(index)]
            if start in inner or end - 1 in inner:
                continue
            if any(lattice.words[index] not in _WITHIN_NAMES for index in inner):
                continue
            if any(token.possessive for token in lattice.tokens[start : end - 1]):
                continue
            mixed = len({lattice.is_capital(index) for index in range(max(start, 1), end)}) > 1
            yield 2 * (splits(start) + splits(end)) + mixed, (start, end)

    return [span for _, span in sorted(runs())[:_MOST_REQUESTS]]
