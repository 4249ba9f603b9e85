"""Takes secrets and home folders out of text.

Levels are full of keys, tokens and secret doors, and handles end in hashes, so a bare word or a
run of hexadecimal digits is never enough to go on.
"""

import json
import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

HIDDEN = "[secret]"

_MOST_READ = 8000  # characters
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=\\u\w{4}))"  # or after a JSON escape
_SLASH = r"(?:[\\/]|%2[Ff]|%5[Cc]){1,8}"
_QUOTE = r"""\\{0,7}["'`]"""
_SET_TO = rf"(?:{_QUOTE})?[ \t]{{0,8}}(?:=>|:=|[:=\uff1a]|\\{{1,4}}uff1a)[ \t]{{0,8}}"
_VALUE = rf"""(?:(?P<quote>{_QUOTE}).*?(?:(?<!\\)(?P=quote)|$)|\S+)"""
_PASSWORD = r"pass(?:word|wd|phrase)|pwd|密码|u5bc6\\+u7801"
_CREDENTIAL = (
    r"(?:api|access|auth|secret|private|client|refresh|session|account|license)[-_ ]?"
    r"(?:key|token|secret)|(?-i:[A-Z]_(?:KEY|TOKEN|SECRET|PASS))"
)
_ISSUED = (
    r"sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{16,}|gh[pousr]_\w{30,}|github_pat_\w{20,}"
    r"|glpat-[\w-]{16,}|(?:hf|gsk|npm)_[A-Za-z0-9]{30,}|(?:xox[a-z]|xai|pypi)-[\w-]{16,}"
    r"|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"
)
# Each keeps its first group, and hides the rest.
_SECRETS = [
    re.compile(each, re.ASCII | re.MULTILINE)
    for each in (
        r"(?s)()-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]+-----|\Z)",
        r"(:(?:\\{0,3}/){2})[^\s/]+(?=@)",
        r"(?i)([?&#](?:\w{0,20}[-_]){0,2}(?:key|token|secret|sig|signature|auth)=)[^\s&\"']+",
        rf"(?i)((?:authorization|cookie){_SET_TO})(?:(?:bearer|basic|token) +)?{_VALUE}",
        r"(/hooks\.slack\.com\\*/|/api\\*/webhooks\\*/)\S+",
        r"(p4 (?:[^\n]{0,200}? )?-P +|curl (?:[^\n]{0,200}? )?(?:-u|--user) +)\S+",
        r"(?i)(bearer +)[\w.~+/=-]{16,}",
        rf"(?i)((?:{_PASSWORD}|{_CREDENTIAL})(?: is:? +|是|{_SET_TO})){_VALUE}",
        rf"(?i)(--[\w-]{{0,20}}(?:key|token|secret|password)[ =]+){_VALUE}",
        rf"(?i)((?:key|token|secret){_SET_TO}(?:{_QUOTE})?)(?=[\w.+/-]{{0,40}}\d)[\w.+/=-]{{8,}}",
        r"(?i)((?:key|token|secret)(?: is)? +)(?=[a-z]{0,40}\d)[a-z0-9]{16}[\w.+/=-]*",
        rf"{_START}()(?:{_ISSUED})",
    )
]
_LONG_WORD = re.compile(r"[A-Za-z0-9+]{32,}")

_DRIVE = rf"(?:(?:{_SLASH}(?:mnt|cygdrive))?{_SLASH}[A-Za-z]|[A-Za-z])(?:[:$]|%3[Aa])"
_MOUNT = rf"(?:{_SLASH}(?:mnt|cygdrive))?{_SLASH}[a-z]"
_ABOVE_HOME = rf"{_SLASH}(?:var|usr|export|wsl(?:\$|\.localhost){_SLASH}[\w.-]+)"
_SHARE = r"(?<![\w\\:])\\{2,8}[\w.-]{1,253}"
_NAME = rf"""(?:\\+u[0-9a-fA-F]{{4}}|'(?=\w)|(?!{_SLASH})[^\s"'`<>|:*?,;)\]]){{1,64}}"""
_HOME = re.compile(
    rf"(?:{_START}|(?=[\\/][\\/]|/mnt/))"
    rf"(?:(?:{_DRIVE}|{_MOUNT}){_SLASH}(?i:users|documents and settings)"
    rf"|{_SHARE}{_SLASH}(?i:homes?|users)\$?|{_SLASH}Users|(?:{_ABOVE_HOME})?{_SLASH}home)"
    rf"{_SLASH}{_NAME}(?:(?: {_NAME}){{1,3}}(?=[\\/]))?"
)


def redacted(text: str, secrets: Iterable[str] = (), most: int = _MOST_READ) -> str:
    """At most `most` characters. It is cut last, since half a secret would not be recognised."""
    if len(text) > _MOST_READ:
        text = text[: max(text.rfind(each, 0, _MOST_READ) for each in " \n,") + 1] + "…"
    for secret in sorted(secrets, key=len, reverse=True):
        # Each quoting adds backslashes.
        escaped = r"\\*".join(map(re.escape, secret.replace("\\", "") or secret))
        spellings = f"{escaped}|{re.escape(quote(secret, '', errors='replace'))}"
        # A local server's key may be as short as "x", which many a word has in it.
        whole = spellings if len(secret) >= 8 else rf"{_START}(?:{spellings})(?![A-Za-z0-9])"
        text = re.sub(whole, HIDDEN, text)
    for pattern in _SECRETS:
        text = pattern.sub(rf"\1{HIDDEN}", text)
    text = _LONG_WORD.sub(lambda found: HIDDEN if _is_random(found[0]) else found[0], text)
    text = _HOME.sub("~", _without_own_home(text))
    text = text.encode(errors="replace").decode()  # half a surrogate pair cannot be saved
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _is_random(word: str) -> bool:
    """A hash has letters of one case, and a name changes case only between its words."""
    kinds = [(each.isupper(), each.islower()) for each in word]
    changes = sum(a != b for a, b in pairwise(kinds))
    return len(set(kinds)) == 3 and changes > 0.45 * len(word)


def _without_own_home(text: str) -> str:
    """It may be anywhere. One like /root names nobody, and may be the start of an object's id."""
    parts = [each for each in re.split(r"[\\/]", str(Path.home())) if each]
    if len(parts) < 2:
        return text
    spelt = _SLASH.join(f"(?:{re.escape(x)}|{re.escape(json.dumps(x)[1:-1])})" for x in parts)
    return re.sub(
        rf"(?i){_START}(?:{_SLASH})?{spelt}(?=[\\/\"',;)]|\.?(?:\s|$)(?!\w+[\\/]))", "~", text
    )
