"""Settings, which are all environment variables that start with MATCHWIRE_."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, IPvAnyNetwork, PositiveFloat, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


class MissingSettingError(Exception):
    def __init__(self, name: str) -> None:
        super().__init__(f"MATCHWIRE_{name.upper()} is not set")


def _comma_separated(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


_NetworkList = Annotated[list[IPvAnyNetwork], NoDecode, BeforeValidator(_comma_separated)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MATCHWIRE_", env_ignore_empty=True)

    kafka: str | None = None
    kafka_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = "PLAINTEXT"
    kafka_mechanism: Literal[
        "PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER", "AWS_MSK_IAM"
    ] = "SCRAM-SHA-512"
    kafka_username: str | None = None
    kafka_password: SecretStr | None = None
    kafka_ca_file: Path | None = None
    kafka_cert_file: Path | None = None
    kafka_key_file: Path | None = None
    kafka_key_password: SecretStr | None = None
    kafka_token_url: str | None = None
    kafka_token_scope: str | None = None
    kafka_aws_region: str | None = None
    kafka_max_message_bytes: int = Field(20 * 2**20, ge=8 * 10**6, le=20 * 2**20)
    kafka_replicas: int | None = Field(None, ge=1)
    database_url: SecretStr | None = None
    api_url: str | None = None
    ingest_url: str | None = None
    api_key: SecretStr | None = Field(None, min_length=20)
    service_key: SecretStr | None = Field(None, min_length=20)
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    oidc_scope: str = "openid profile email"
    oidc_role_claim: str = "roles"
    oidc_roles: dict[str, Literal["admin", "editor", "viewer"]] = {
        "matchwire-admin": "admin",
        "matchwire-editor": "editor",
        "matchwire-viewer": "viewer",
    }

    host: str = "127.0.0.1"
    port: int | None = None
    state_dir: Path | None = None
    prefix: str = Field("matchwire", pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$")
    partitions: int = Field(4, ge=1)
    raw_retention_days: float = Field(7, gt=0)
    journal_retention_days: float = Field(30, gt=0)
    review_retention_days: float = Field(90, gt=0)
    compaction_lag_days: float = Field(7, ge=0)
    state_memory_mb: int = Field(500, ge=1)
    session_timeout_seconds: float = Field(10, ge=1)
    push_rate: PositiveFloat = 1000
    push_rates: dict[str, PositiveFloat] = {}
    webhook_networks: _NetworkList = []
    webhook_timeout_seconds: PositiveFloat = 15
    webhook_max_retry_seconds: PositiveFloat = 36_000
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    def need(self, name: str) -> str:
        value = getattr(self, name)
        if value is None:
            raise MissingSettingError(name)
        return value.get_secret_value() if isinstance(value, SecretStr) else str(value)
