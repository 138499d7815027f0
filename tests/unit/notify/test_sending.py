"""The address check, the retry schedule, and single requests to receivers on loopback."""

import asyncio
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from ipaddress import ip_network

import pytest
from aiohttp import web
from pydantic import HttpUrl
from standardwebhooks import Webhook, WebhookVerificationError

from matchwire.service.settings import Settings
from matchwire.webhooks.addresses import AddressNotAllowedError, allowed_addresses
from matchwire.webhooks.signing import new_secret
from matchwire_api.common.errors import Invalid
from matchwire_api.webhooks.endpoints import check_url
from matchwire_notify.schedule import retry_after, retry_delay
from matchwire_notify.sender import WebhookSender
from tests.webhook_receiver import receiver

LOOPBACK = [ip_network("127.0.0.0/8")]
BODY = '{"type":"event.created","data":{"player":"Åse"}}'.encode()

NOT_PUBLIC = """
    127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
    255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1
    ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1::1 2001::1"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_an_address_that_is_not_public_is_refused(address):
    with pytest.raises(AddressNotAllowedError, match="MATCHWIRE_WEBHOOK_NETWORKS"):
        allowed_addresses([address], Settings.model_fields["webhook_networks"].default)


def test_only_public_addresses_and_the_allowed_networks_remain(monkeypatch):
    monkeypatch.setenv("MATCHWIRE_WEBHOOK_NETWORKS", "10.20.0.0/16, fd00::/8")
    usable = ["93.184.216.34", "2606:2800::1", "64:ff9b::93.184.216.34", "10.20.3.4", "fd00::5"]
    found = ["10.21.0.1", *usable, "127.0.0.1"]
    assert allowed_addresses(found, Settings().webhook_networks) == usable


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::1]"])
async def test_a_new_webhook_is_refused_however_its_address_is_written(host):
    with pytest.raises(Invalid, match="not a public address"):
        await check_url(HttpUrl(f"http://{host}/hook"), [])


async def send(url, allowed=LOOPBACK, secrets=None, seconds=60):
    async with aclosing(WebhookSender(allowed, seconds)) as sender:
        return await sender.send(url, "msg_1", BODY, secrets or [new_secret()])


async def test_the_specifications_library_verifies_with_either_secret():
    secrets = [new_secret(), new_secret()]
    async with receiver() as endpoint:
        url = endpoint.url.replace("127.0.0.1", "localhost")
        assert (await send(url, secrets=secrets)).is_success
    [request] = endpoint.requests
    assert request.headers["Host"] == url.split("/")[2]
    for secret in secrets:
        assert Webhook(secret).verify(request.body, request.headers)["data"] == {"player": "Åse"}
    with pytest.raises(WebhookVerificationError):
        Webhook(new_secret()).verify(request.body, request.headers)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_the_address_that_a_name_leads_to_is_checked_when_sending(host):
    async with receiver() as endpoint:
        result = await send(endpoint.url.replace("127.0.0.1", host), allowed=[])
    assert "is not a public address" in result.error
    assert endpoint.requests == []


async def test_a_redirect_is_a_failure_and_is_not_followed():
    async with (
        receiver() as target,
        receiver(lambda _: web.Response(status=307, headers={"Location": target.url})) as endpoint,
    ):
        result = await send(endpoint.url)
    assert (result.status_code, result.is_success, target.requests) == (307, False, [])


async def test_an_endpoint_that_hangs_is_given_up():
    release = asyncio.Event()

    async def hang(_):
        await release.wait()
        return 204

    async with receiver(hang) as endpoint:
        result = await send(endpoint.url, seconds=0.1)
        release.set()
    assert (result.status_code, result.error) == (None, "no answer in time")


def test_retries_begin_within_a_second_and_span_days():
    delays = [retry_delay(failures, 36_000) for failures in range(1, 20)]
    assert delays[0] <= timedelta(seconds=1)
    assert delays[:11] == sorted(delays[:11])
    assert max(delays) <= timedelta(hours=10)
    assert sum(delays, timedelta()) > timedelta(days=3)


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("120", 120),
        ("Sat, 02 Mar 2030 15:01:00 GMT", 60),
        ("Sat, 02 Mar 2030 14:00:00 GMT", 0),
        ("9" * 400, 86_400),
        ("soon", None),
        ("-5", None),
        (None, None),
    ],
)
def test_retry_after(header, seconds):
    wait = retry_after(header, datetime(2030, 3, 2, 15, tzinfo=UTC))
    assert (None if wait is None else wait.total_seconds()) == seconds
