"""The server's settings. Each also comes from a variable: `max_k` from `WORDKIN_MAX_K`."""

import os
import re
from functools import lru_cache
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import ByteSize, Field, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from rapidfuzz.distance import OSA

from wordkin.errors import InputError, LimitExceeded, describe

_PREFIX = "WORDKIN_"
_OTHER_VARIABLES = ("WORDKIN_CACHE", "WORDKIN_SHARDS")  # read outside the server
# What Kubernetes sets for each service whose name starts with "wordkin".
_KUBERNETES = re.compile(
    r"WORDKIN(_\w+)?_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT_\d+_(TCP|UDP|SCTP)(_\w+)?)|WORDKIN_PORT"
)
_SERVICE_ADDRESS = re.compile(r"(tcp|udp|sctp)://")
_CREDENTIALS = {"KEY", "APIKEY", "TOKEN", "SECRET", "PASSWORD", "AUTH"}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, frozen=True)

    models: Path = Path("models")
    default_model: str | None = None
    allow_empty: bool = False
    reload_seconds: float = Field(1, gt=0, allow_inf_nan=False)
    max_pinned: PositiveInt = 4

    host: str = "127.0.0.1"
    http_port: int = Field(8000, ge=0, le=65535)  # Kubernetes sets WORDKIN_PORT itself
    root_path: str = Field("", pattern=r"^(/[\w.~-]+)*$")
    workers: PositiveInt = 1
    shutdown_seconds: PositiveInt = 60
    stall_seconds: float = Field(30, gt=0, allow_inf_nan=False)

    max_body: ByteSize = Field(ByteSize(64_000_000), gt=0)
    max_batch: PositiveInt = 10_000
    max_text: PositiveInt = 5_000_000
    max_word: PositiveInt = 1_000
    max_k: PositiveInt = 10_000
    max_results: PositiveInt = 10_000_000
    max_answer: ByteSize = Field(ByteSize(160_000_000), gt=0)
    max_seconds: float = Field(600, gt=0, allow_inf_nan=False)
    pool_size: PositiveInt | None = None
    pool_queue: int = Field(64, ge=0)

    api_keys: Annotated[list[SecretStr], NoDecode] = []
    write_keys: Annotated[list[SecretStr], NoDecode] = []
    public_documents: bool = False
    allowed_hosts: Annotated[list[str], NoDecode] = []
    cors_origins: Annotated[list[str], NoDecode] = []

    access_log: bool = False
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("api_keys", "write_keys", "allowed_hosts", "cors_origins", mode="before")
    @classmethod
    def _split_at_commas(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        entries = [entry.strip() for entry in value.split(",") if entry.strip()]
        if not entries:
            raise ValueError("give one or more values, with commas between them")
        return entries

    @field_validator("root_path", mode="before")
    @classmethod
    def _with_one_leading_slash(cls, path: str) -> str:
        return f"/{path.strip('/')}".rstrip("/")


@lru_cache(64)
def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host.lower().rpartition(".")[2] == "localhost"


def check_limit(amount: int, limit: int, what: str, setting: str) -> None:
    if amount > limit:
        raise LimitExceeded(
            f"{what} {amount:,}, and this server's limit is {limit:,}. "
            f"Ask for less, or raise WORDKIN_{setting.upper()}."
        )


def read_settings(**given: Any) -> Settings:
    """The variables' settings, overridden by those of `given` that are not None."""
    _refuse_misspelt_variables()
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        raise InputError(f"A setting or WORDKIN_* variable is wrong. {describe(error)}") from None


def _refuse_misspelt_variables() -> None:
    """A misspelt WORDKIN_API_KEYS would leave the server open. Unrelated names pass."""
    known = [*(_PREFIX + name.upper() for name in Settings.model_fields), *_OTHER_VARIABLES]
    given = {name.upper(): value for name, value in os.environ.items() if value}
    for name, value in given.items():
        if name in known or _KUBERNETES.fullmatch(name) or _SERVICE_ADDRESS.match(value):
            continue
        meant = [one for one in known if _is_near(name, one)]
        if name.startswith(_PREFIX) and _words(name) & _CREDENTIALS:
            meant += {"WORDKIN_API_KEYS"} - given.keys()
        if meant:
            nearest = min(meant, key=lambda one: OSA.distance(name, one))
            raise InputError(
                f"{name} is not a setting. Did you mean {nearest}? Rename or unset it."
            )


def _is_near(name: str, setting: str) -> bool:
    """A typo or two away, or the setting's words in another order or with some left out."""
    typos = 1 if len(setting.removeprefix(_PREFIX)) < 7 else 2
    if OSA.distance(name.replace("_", ""), setting.replace("_", "")) <= typos:
        return True
    return name.startswith(_PREFIX) and _words(name) <= _words(setting)


def _words(name: str) -> set[str]:
    return {word.removesuffix("S") for word in name.split("_")}
