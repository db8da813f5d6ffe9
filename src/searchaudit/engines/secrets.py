"""Secrets come from the environment, and are masked in whatever is stored or shown."""

import json
import os
import re
from collections.abc import Mapping
from urllib.parse import quote, quote_plus

from searchaudit.model.errors import InputError

VARIABLE = re.compile(r"\$\{(\w+)\}")
MASK = "[secret]"
_SECRET_NAME = re.compile(
    r"(?<!sort)(?<!sort_)key(?!word)|token|secret|passw|pwd|auth(?!or$)|cookie|signature|^sig$|session|csrf|xsrf|nonce"
    r"|credential|jwt|bearer",
    re.IGNORECASE,
)
# Masking anything shorter would garble ordinary text.
_SHORTEST = 6


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


class Secrets:
    """Remembers each secret, in the forms in which a server might echo it."""

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self._environment = os.environ if environment is None else environment
        self._forms: list[str] = []

    def variable(self, name: str) -> str:
        value = self._environment.get(name, "").strip()
        if not value:
            raise InputError(
                f"The settings use the environment variable {name}, which is not set.",
                f"Set it, as in: export {name}=...",
            )
        if is_secret_name(name):
            self.add(value)
        return value

    def expand(self, text: str) -> str:
        return VARIABLE.sub(lambda found: self.variable(found[1]), text)

    def add(self, secret: str) -> None:
        escaped = json.dumps(secret)[1:-1]
        forms = {
            secret,
            quote(secret, safe=""),
            quote_plus(secret),
            escaped,
            escaped.replace("/", "\\/"),
        }
        forms.add(secret.rpartition(" ")[2])  # the token after "Bearer"
        known = {form for form in forms if len(form) >= _SHORTEST}.union(self._forms)
        self._forms = sorted(known, key=len, reverse=True)

    def mask(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, MASK)
        return text
