"""Corrections that make sense only with the turn before, such as "no, Tuesday, not Thursday"."""

import re

_OPENING = r"\W*(?:(?:no|nope|oops|sorry|wait|actually|um|oh)\W+)*"
_RIGHT, _WRONG = r"(?P<right>(?!i\b|im\b)[\w' -]{1,30}?)", r"(?P<wrong>[\w' -]{1,30}?)"
_FORMS = [
    re.compile(rf"{_OPENING}{form}\W*", re.I)
    for form in (
        rf"not {_WRONG}(?:,| but| it'?s| i said| i meant?)+ {_RIGHT}",
        rf"(?:(?:i said|i meant?|it'?s|it is) )?{_RIGHT},? not {_WRONG}",
        r"(?:i said|i meant?) (?P<right>(?!it\b|that\b|so\b|no\b|yes\b|nothing\b|stop\b)\w+)(?P<wrong>)",
    )
]
LONGEST_CORRECTION = 100


def corrected(previous: str, text: str) -> str | None:
    """The previous turn as the person meant it, if this one corrects it."""
    forms = _FORMS if len(text) <= LONGEST_CORRECTION else ()
    found = next(filter(None, (form.fullmatch(text.replace("’", "'")) for form in forms)), None)
    if not found or len(found["right"].split()) > len(found["wrong"].split()) + 1:
        return None
    wrong = rf"\b{re.escape(found['wrong'])}\b" if found["wrong"] else r"\w+(?=\W*$)"
    mended = re.sub(wrong, lambda _: found["right"], previous, flags=re.I)
    return mended if mended.lower() != previous.lower() else None
