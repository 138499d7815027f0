"""The names of the topics and consumer groups."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Topics:
    prefix: str

    def incoming(self, provider: str, feed_type: str) -> str:
        return f"{self.prefix}.in.{provider}.{feed_type}"

    def raw(self, feed_type: str) -> str:
        return f"{self.prefix}.raw.{feed_type}"

    def normalized(self, feed_type: str) -> str:
        return f"{self.prefix}.normalized.{feed_type}"

    def golden(self, feed_type: str) -> str:
        return f"{self.prefix}.golden.{feed_type}"

    def notifications(self, feed_type: str) -> str:
        return f"{self.prefix}.notifications.{feed_type}"

    def checkpoints(self, feed_type: str) -> str:
        return f"{self.prefix}.checkpoints.{feed_type}"

    @property
    def outcomes(self) -> str:
        return f"{self.prefix}.outcomes"

    def group(self, *purpose: str) -> str:
        return ".".join((self.prefix, *purpose))
