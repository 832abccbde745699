"""The server's settings. Each also comes from a variable: `max_k` from `WORDKIN_MAX_K`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import ByteSize, Field, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from wordkin.errors import InputError, LimitExceeded, describe


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WORDKIN_", env_ignore_empty=True, frozen=True)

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
    cors_origins: Annotated[list[str], NoDecode] = []

    access_log: bool = False
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("api_keys", "cors_origins", mode="before")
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


def check_limit(amount: int, limit: int, what: str, setting: str) -> None:
    if amount > limit:
        raise LimitExceeded(
            f"{what} {amount:,}, and this server's limit is {limit:,}. "
            f"Ask for less, or raise WORDKIN_{setting.upper()}."
        )


def read_settings(**given: Any) -> Settings:
    """The variables' settings, overridden by those of `given` that are not None."""
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        raise InputError(f"A setting or WORDKIN_* variable is wrong. {describe(error)}") from None
