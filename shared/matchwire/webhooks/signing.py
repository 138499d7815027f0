"""Secrets and signatures, as the Standard Webhooks specification has them."""

import base64
import secrets
from collections.abc import Iterable
from datetime import datetime

from standardwebhooks import Webhook


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def signed_headers(
    notification_id: str, body: bytes, webhook_secrets: Iterable[str], now: datetime
) -> dict[str, str]:
    """Has one signature for each secret, so that a receiver can change its own at any time."""
    signatures = (Webhook(secret).sign(notification_id, now, body) for secret in webhook_secrets)
    return {
        "webhook-id": notification_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }
