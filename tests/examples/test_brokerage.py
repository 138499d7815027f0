"""examples/brokerage handles the six faults that its README names."""

from datetime import UTC, datetime

import asyncpg
import pytest

from tests.conciliation import follow_readme, tuples


async def test_the_six_faults_are_handled(gold):
    async def rows(query):
        return await tuples(gold.db, query)

    steps = follow_readme(gold, "brokerage")
    await anext(steps)
    early = """SELECT trade_id, customer_key, is_placeholder FROM warehouse.fact_trade
        JOIN warehouse.dim_customer USING (customer_key) ORDER BY 1"""
    [(_, placeholder, _), *_] = waiting = await rows(early)
    assert waiting == [(trade, placeholder, True) for trade in "123"]
    assert await rows("SELECT count(*), bool_and(is_placeholder) FROM warehouse.dim_company") == [
        (4, True)
    ]
    async for _ in steps:
        pass

    [item] = await gold.review("crm")
    assert "957" in item["message"]
    assert "an extension needs a phone number" in item["message"]

    customers = "SELECT customer_id, last_name, email, is_current FROM warehouse.dim_customer"
    assert await rows(f"{customers} ORDER BY valid_from") == [
        ("956", "XXX", "X@X.X", False),
        ("956", "XXX", "Y@Y.Y", False),
        ("956", "YYY", "Y@Y.Y", True),
    ]

    accounts = "SELECT account_id, customer_id, title, is_current FROM warehouse.dim_account"
    assert await rows(f"{accounts} ORDER BY 1, valid_from") == [
        ("3001", "956", "Savings", True),
        ("3002", "956", "Trading", False),
        ("3002", "956", "Day trading", True),
        ("3003", "957", "Pension", True),
    ]
    with pytest.raises(asyncpg.UniqueViolationError):
        await gold.db.execute("UPDATE warehouse.dim_account SET is_current = true, valid_to = NULL")

    trades = """SELECT last_name, email, title, symbol, customer.valid_from = fact_time
        FROM warehouse.fact_trade JOIN warehouse.dim_customer customer USING (customer_key)
        JOIN warehouse.dim_account USING (account_key)
        JOIN warehouse.dim_security USING (security_key) ORDER BY trade_id"""
    assert await rows(trades) == [
        ("XXX", "X@X.X", "Savings", "KEEL", False),
        ("XXX", "Y@Y.Y", "Savings", "KEEL", True),
        ("YYY", "Y@Y.Y", "Day trading", "DUNE", False),
    ]
    second = "SELECT fact_time FROM warehouse.fact_trade WHERE trade_id = '2'"
    assert await rows(second) == [(datetime(2007, 7, 7, 4, 28, 56, tzinfo=UTC),)]
    assert (await rows(early))[0] == ("1", placeholder, False)

    named = """SELECT company_ref, code, rating FROM warehouse.fact_{}
        JOIN warehouse.dim_company USING (company_key) ORDER BY fact_time"""
    assert await rows(named.format("financial")) == [
        ("0000004217", "0000004217", "AA"),
        ("Keel Shipping", "0000004217", "AA"),
        ("Dune Ceramics", "0000009034", "BB"),
    ]
    assert await rows(named.format("listing")) == [
        ("Keel Shipping", "0000004217", "AA"),
        ("0000009034", "0000009034", "BB"),
    ]
    assert await rows("SELECT count(*), bool_or(is_placeholder) FROM warehouse.dim_company") == [
        (3, False)
    ]
