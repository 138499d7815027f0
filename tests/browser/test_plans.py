"""A plan as a graph, a run as a timeline, and the ranking with its reasons."""

from playwright.async_api import expect

from matchwire.plans.history import read_history
from tests.browser.studio import connected, press, serious_violations, visit
from tests.examples.test_taxi_dispatch import example_in
from tests.pulling import tidy_mocks


async def test_the_taxi_plan_is_drawn_run_and_ranked(page, mw, tmp_path):
    async with example_in(tmp_path) as plan, tidy_mocks(mw):
        sources = {f"/api/sources/{file.stem}": file for file in tmp_path.glob("sources/*")}
        for url, file in sources.items():
            await mw.call("PUT", url, definition=file.read_text())
            await mw.call("PUT", f"{url}/switch", on=True)
        history = [
            one.model_dump() for one in read_history((tmp_path / "history.csv").read_bytes())
        ]
        await mw.call("POST", "/api/source-history", observations=history)

        await visit(page, "/plans")
        await press(page, "New plan")
        await page.get_by_label("Definition").fill("name: taxi\ntasks: {a: {cal: route}}")
        await press(page, "Save")
        await expect(page.get_by_role("alert")).to_contain_text('did you mean "call"?')
        await page.get_by_label("Definition").fill(plan.read_text())
        await press(page, "Save")
        await page.get_by_role("link", name="taxi-dispatch").click()
        await expect(page.locator(".task")).to_have_count(7)
        await connected(page)

        left = {}
        for task in await page.locator(".task").all():
            left[await task.locator(".strong").inner_text()] = (await task.bounding_box())["x"]
        assert left["taxis"] == left["origin"] == left["destination"] < left["trip"]
        assert left["candidates"] < left["approach"] < left["dispatch"]
        ranking = page.locator("section", has_text="Sources for route").locator("tbody tr")
        await expect(ranking).to_contain_text(["s2chosen", "s3", "s4", "s1"])
        await expect(ranking.last).to_contain_text("outcomes were 1.51 times its estimates")

        await press(page, "Run now")
        await page.get_by_label("origin").fill("Harbour Road 12")
        await page.get_by_label("destination").fill("<img src=x onerror=alert(1)>")
        await press(page, "Run")
        await expect(page.get_by_role("alert").first).to_contain_text("destination: atlas:")
        await press(page, "Run now")
        await page.get_by_label("origin").fill("Harbour Road 12")
        await page.get_by_label("destination").fill("Mill Lane")
        await press(page, "Run")
        await expect(page.locator(".plan-trial pre")).to_contain_text('"taxi":"TX-103"')
        await expect(page.locator(".plan-timeline .plan-span.sent")).to_have_count(9)
        assert not await serious_violations(page)

    await visit(page, "/plans/ranking/providers")
    await expect(page.get_by_text("Nothing to rank yet")).to_be_visible()
