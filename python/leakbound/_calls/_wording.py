"""Makes the commands' sentences speak of keywords, where a terminal's speak of flags."""

import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Literal, get_args, get_origin, get_type_hints

from leakbound._calls import _options
from leakbound._calls._flags import Flag, all_flags, keyword_of

# The core puts a user's text in single quotes, which an apostrophe must not be taken for.
_QUOTED = r"(?<![\w])'[^\n]*?'(?![\w'])"
_PHRASES = {
    "-o and --json": "`table` and `to_dict()`",
    "these flags": "these keywords",
    "--json": "`to_dict()`",
    "with leakbound key": "with `leakbound.key`",
    "release --mechanism FILE --key FILE --id COL": "`Mechanism.release(key=..., id=...)`",
    "TABLE is required": "`table` is required",
    "RELEASED is required": "`released` is required",
    "TABLE cannot": "`table` cannot",
}
_NUMBER = r"\d+(?:\.\d+)?"
_SETTING = re.compile(r"\s+(?:'([^'\n]+)=([\w.]+)'|([^\s=',]+)=(\w+(?:\.\d+)?))")
_WORD = re.compile(rf"\s+({_NUMBER}(?![\w%])|[a-z][a-z0-9-]*)")


@cache
def _known_words(keyword: str) -> set[str]:
    """What can follow a flag as its value, rather than as the rest of the sentence."""
    words = {"weight": {"count"}, "alpha": {"inf"}}.get(keyword, set())
    for options in (_options.ReleaseOptions, _options.DesignOptions):
        for choice in get_args(get_type_hints(options).get(keyword)):
            if get_origin(choice) is Literal:
                words.update(get_args(choice))
    return words


def _literal(text: str) -> str:
    if text.isupper():
        return "..."
    return text if re.fullmatch(_NUMBER, text) else json.dumps(text, ensure_ascii=False)


def _as_keyword(flag: Flag, text: str, end: int) -> tuple[str, int]:
    """The flag that ends at `end`, with its value if one follows, and where that ends."""
    keyword = keyword_of(flag.name)
    if not flag.value:
        return f"`{keyword}=True`", end
    if "=" in flag.value and (setting := _SETTING.match(text, end)):
        column, value = (part for part in setting.groups() if part is not None)
        key = column if flag.value.startswith("N=") else json.dumps(column, ensure_ascii=False)
        return f"`{keyword}={{{key}: {_literal(value)}}}`", setting.end()
    word = _WORD.match(text, end)
    if word and (word[1][0].isdigit() or word[1] in _known_words(keyword)):
        return f"`{keyword}={_literal(word[1])}`", word.end()
    placeholder = re.compile(r"\s+(?:N|A,B|COLS?|FILE)\b").match(text, end)
    return (f"`{keyword}=...`", placeholder.end()) if placeholder else (f"`{keyword}`", end)


class Wording:
    """Rewords what one call says. `own_texts` are the user's, and are never altered."""

    def __init__(self, command: str, own_texts: Iterable[str]) -> None:
        self._phrases = {**_PHRASES, "--help": f"`help(leakbound.{command})`"}
        self._flags = {
            flag.name: flag for flags in all_flags().values() for flag in flags.values()
        } | {flag.name: flag for flag in all_flags()[command].values()}
        phrases = "|".join(re.escape(phrase).replace(r"\ ", r"\s+") for phrase in self._phrases)
        ours = rf"(?<![\w-])(?:(?P<phrase>{phrases})|(?P<flag>--[a-z][a-z-]*[a-z]))(?![\w-])"
        at_risk = {text for text in own_texts if re.search(ours, text)}
        theirs = [rf"{re.escape(text)}(?![\w-])" for text in sorted(at_risk, key=len, reverse=True)]
        self._pattern = re.compile("|".join([*theirs, _QUOTED, ours]))

    def __call__(self, text: str) -> str:
        """`text`, with keywords in place of flags."""
        parts = []
        done = 0
        while match := self._pattern.search(text, done):
            replacement, end = match[0], match.end()
            if match["phrase"]:
                replacement = self._phrases[" ".join(match["phrase"].split())]
            elif match["flag"] in self._flags:
                replacement, end = _as_keyword(self._flags[match["flag"]], text, end)
            parts += [text[done : match.start()], replacement]
            done = end
        return "".join(parts) + text[done:]
