"""What the studio says while Kafka or PostgreSQL is down."""

import asyncio

import pytest
from playwright.async_api import expect

from matchwire_cli.local.kafka import LocalKafka
from matchwire_cli.local.postgres import LocalPostgres
from tests.browser.studio import visit, visitor
from tests.made_up import RULES, game
from tests.system import running_system, user_of

pytestmark = pytest.mark.chaos


@pytest.fixture
def own_servers(tmp_path):
    with (
        LocalKafka(tmp_path / "kafka") as kafka,
        LocalPostgres(tmp_path / "postgres") as postgres,
        running_system(kafka.bootstrap_servers, postgres.url, tmp_path / "stack") as stack,
    ):
        yield stack, kafka, postgres


async def test_feeds_counts_open_items_without_kafka_and_an_outage_is_a_page(browser, own_servers):
    stack, kafka, postgres = own_servers
    async with user_of(stack) as mw, visitor(browser, mw) as page:
        await mw.push(await mw.provider(RULES), game(1, [(n, f"code{n}", 5) for n in range(3)]))
        await asyncio.to_thread(kafka.kill)
        await visit(page, "/feeds")
        await expect(page.get_by_role("alert")).to_contain_text("Kafka is unavailable")
        await expect(page.locator(".stage", has_text="Review")).to_contain_text("3 open")
        await expect(page.locator(".stage", has_text="Transform")).to_contain_text("unknown")

        await asyncio.to_thread(postgres.stop)
        await page.goto("/studio/review")
        await expect(page.get_by_role("heading")).to_contain_text("unavailable")
