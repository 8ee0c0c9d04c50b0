"""The page in Chromium, against a real daemon."""

import json
import re

import pytest

from robotmem.protocol.review import Stats
from tests.harness import at, texts
from tests.hub.harness import Hub
from tests.sync.harness import Replica
from tests.web.server import KEY, Web

expect = pytest.importorskip("playwright.sync_api").expect

TORTOISE = "I have a tortoise called Bramble."


@pytest.fixture
def keeper(noor):
    noor.hears("Do you have any pets?")
    noor.says(TORTOISE)
    return noor.settled()


def press(place, name):
    place.get_by_role("button", name=name).first.click()


def open_card(page, words):
    page.locator("main .memory", has_text=words).first.click()
    return page.get_by_role("dialog")


def tab_to(page, name):
    focused = page.locator(":focus")
    for _ in range(40):
        page.keyboard.press("Tab")
        if focused.count() and name in focused.inner_text():
            return
    pytest.fail(f"Tab never reached {name}")


def test_a_wrong_key_then_the_main_key_a_choice_of_person_and_signing_out(page, web, daemon):
    daemon.person("Ottilie").remember(text="Ottilie keeps bees")
    daemon.person("Sam")
    page.goto(web.url)
    for wrong in ("not the key", "ключ"):
        page.get_by_label("Your key").fill(wrong)
        press(page, "Open")
        expect(page.get_by_role("alert")).to_contain_text("That key doesn’t work")
    page.get_by_label("Your key").fill(f" {KEY} ")
    press(page, "Open")
    press(page, "Ottilie")
    expect(page.get_by_text("Ottilie keeps bees")).to_be_visible()
    assert page.evaluate("localStorage.length") == 0
    press(page, "Switch")
    press(page, "Sam")
    expect(page.get_by_text("Nothing here yet")).to_be_visible()
    page.get_by_role("link", name="Settings").click()
    press(page, "Sign out")
    expect(page.get_by_label("Your key")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0


def test_a_links_key_leaves_the_address_and_a_revoked_one_shuts_the_page(visit, web, keeper):
    page = visit(keeper)
    expect(page.get_by_role("heading", level=1)).to_have_text("What the robot knows about Noor")
    assert page.url == f"{web.url}/"
    web.keys.revoke(keeper.id)
    page.get_by_role("link", name="Days").click()
    expect(page.get_by_role("alert")).to_contain_text("That key doesn’t work")
    assert "Bramble" not in page.content()


def test_why_then_rewording_then_private(visit, keeper):
    page = visit(keeper)
    sheet = open_card(page, "Bramble")
    expect(sheet.locator(".bubble .said")).to_have_text(["Do you have any pets?", TORTOISE])
    press(sheet, "Change")
    sheet.get_by_role("textbox").fill("Noor has a terrapin called Bramble.")
    press(sheet, "Save")
    expect(sheet.get_by_role("status")).to_have_text("Saved.")
    sheet.get_by_role("switch", name="Private").click()
    expect(sheet.get_by_role("switch")).to_be_checked()
    press(sheet, "Close")
    expect(page.locator("main .memory", has_text="terrapin")).to_contain_text("Private")
    assert [memory.private for memory in keeper.memories() if "terrapin" in memory.text] == [True]


def test_forgetting_shows_what_goes_and_needs_only_a_keyboard(visit, keeper):
    keeper.remember(text="Noor can whistle")
    page = visit(keeper)
    sheet = page.get_by_role("dialog")
    expect(page.get_by_role("heading", name="What the robot knows")).to_be_focused()

    def preview():
        page.keyboard.press("Enter")
        expect(sheet.get_by_role("heading", level=2)).to_be_focused()
        tab_to(page, "Forget")
        page.keyboard.press("Enter")
        expect(sheet.get_by_role("heading", name="Forget this?")).to_be_focused()

    tab_to(page, "has a tortoise")
    preview()
    expect(sheet.get_by_text(TORTOISE)).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("main .memory", has_text="Bramble")).to_be_focused()
    assert "Bramble" in texts(keeper.memories())
    preview()
    tab_to(page, "Forget for good")
    page.keyboard.press("Enter")
    expect(page.locator("main .memory .said")).to_have_text(["Noor can whistle"])
    expect(page.get_by_role("heading", level=1)).to_be_focused()
    assert "Bramble" not in page.content() + texts(keeper.memories() + keeper.memories("turn"))


def test_a_double_click_on_forget_forgets_nothing(visit, keeper):
    page = visit(keeper)
    press(open_card(page, "Bramble"), "Forget")
    confirm = page.get_by_role("button", name="Forget for good")
    confirm.dispatch_event("click", {"detail": 2})
    expect(confirm).not_to_have_attribute("aria-busy", "true")
    assert "Bramble" in texts(keeper.memories())


def test_a_long_list_grows_filters_and_keeps_its_place(visit, noor):
    for number in range(45):
        noor.remember(text=f"Shell number {number} is on the shelf", at=at(number))
    noor.remember(text="The tide came in fast", kind="episodic", at=at(50))
    page = visit(noor)
    cards = page.locator("main .memory")
    expect(cards).to_have_count(40)
    press(page, "Show more")
    expect(cards).to_have_count(46)
    press(open_card(page, "number 1 is"), "Forget")
    press(page, "Forget for good")
    expect(cards).to_have_count(45)
    expect(cards.last).to_be_in_viewport()
    press(page, "Moments")
    expect(cards.locator(".said")).to_have_text(["The tide came in fast"])


def test_search_keeps_its_words_out_of_every_address(visit, keeper):
    page, urls = visit(keeper, "Search"), []
    page.on("request", lambda request: urls.append(request.url))
    page.get_by_role("searchbox").fill("my pet reptile")
    page.keyboard.press("Enter")
    expect(page.locator("main .memory").first).to_contain_text("Bramble")
    expect(page.get_by_role("searchbox")).to_be_focused()
    assert urls and "reptile" not in "".join([page.url, *urls])


def test_the_timeline_by_day_and_channel(visit, noor):
    noor.says("Good morning!")
    noor.on(1, 18).says("Hello from the bus", channel="text")
    noor.says("Hello down the line", channel="phone")
    page = visit(noor, "Days")
    days = page.locator(".day strong")
    expect(days).to_have_text([re.compile("Tuesday,? 2 June"), re.compile("Monday,? 1 June")])
    page.get_by_label("Go back to").fill("2026-06-01")
    press(page, "Go")
    expect(days).to_have_text([re.compile("Monday")])
    page.get_by_label("Go back to").fill("")
    press(page, "Go")
    expect(days).to_have_count(2)
    press(page, "Texts")
    expect(days).to_have_text([re.compile("Tuesday")])
    days.click()
    expect(page.locator(".bubble")).to_have_text(["Hello from the busNoor · 18:00 · by text"])
    press(page, "All")
    expect(page.locator(".bubble")).to_have_count(2)


def test_the_map_can_be_walked_paged_and_searched(visit, keeper):
    for number in range(20):
        keeper.remember(text=f"Marble {number} is glassy")
    page = visit(keeper.settled(), "Map")
    stage = page.locator(".stage")
    press(stage, "Bramble")
    expect(stage.locator(".middle")).to_have_text("Bramble")
    press(stage, "has a tortoise")
    press(page, "Why do you remember this?")
    expect(page.get_by_role("dialog")).to_contain_text(TORTOISE)
    page.keyboard.press("Escape")
    page.get_by_role("searchbox").fill("GLASSY marble")
    page.keyboard.press("Enter")
    expect(page.locator(".pager")).to_have_text("1–8 of 20")
    press(page, "Previous links")
    expect(page.locator(".pager")).to_have_text("17–20 of 20")
    press(page.get_by_role("navigation", name="Your path"), "Noor")
    expect(stage.locator(".middle .said")).to_have_text("Noor")


def test_new_facts_can_wait_for_a_yes(visit, noor):
    page = visit(noor, "Settings")
    page.get_by_role("switch", name="Ask me first").click()
    expect(page.get_by_role("switch", name="Ask me first")).to_be_checked()
    noor.says(TORTOISE, "I am allergic to sesame.")
    noor.settled()
    page.get_by_role("link", name="About me").click()
    page.get_by_role("link", name="Take a look").click()
    press(page.locator(".choice", has_text="sesame"), "Keep")
    expect(page.locator(".choice", has_text="sesame")).to_have_count(0)
    press(page.locator(".choice", has_text="Bramble"), "Forget")
    press(page, "Forget for good")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert "sesame" in texts(noor.memories()) and "Bramble" not in texts(noor.memories() + noor.memories("turn"))


def test_the_memory_switch(visit, keeper):
    page = visit(keeper, "Settings")
    page.get_by_role("switch", name="Memory").click()
    expect(page.get_by_role("switch", name="Memory")).not_to_be_checked()
    assert keeper.asks("Who is Bramble?").verdict == "off"
    page.get_by_role("link", name="About me").click()
    expect(page.locator(".notice")).to_contain_text("Memory is off")
    expect(page.locator("main .memory")).to_contain_text("Bramble")
    press(page, "Turn on")
    assert not keeper.status().consent
    press(page, "Yes, turn it on")
    expect(page.locator(".notice")).to_have_count(0)
    assert keeper.status().consent


def test_the_three_purges(visit, daemon, keeper):
    page = visit(keeper, "Settings")
    sheet = page.get_by_role("dialog")

    press(page, "Erase the search index")
    press(sheet, "Erase")
    expect(page.get_by_text("0 of 2 messages")).to_be_visible()
    press(page, "Build the search index again")
    expect(page.get_by_text("Everything is ready to be found")).to_be_visible()

    press(page, "Erase all memories")
    press(sheet, "Erase")
    expect(sheet.get_by_role("status")).to_contain_text("Tick the box")
    assert keeper.memories()
    sheet.get_by_role("checkbox").check()
    press(sheet, "Erase")
    expect(page.get_by_text("All memories are erased")).to_be_visible()
    assert not keeper.memories() and keeper.memories("turn")

    press(page, "Erase everything")
    sheet.get_by_role("checkbox").check()
    press(sheet, "Erase")
    expect(page.get_by_text("Nothing is kept")).to_be_visible()
    assert not daemon.client.send(Stats(person=keeper.id)).by_channel and keeper.status().name is None


def test_sync_progress_keeps_itself_up_to_date(visit, daemon):
    with Hub() as hub:
        replica = Replica(daemon, hub.account())
        replica.sync()
        replica.says("Hm.", "Oh.")
        page = visit(replica, "Settings")
        expect(page.get_by_text("2 changes still to send")).to_be_visible()
        replica.sync()
        expect(page.get_by_text(re.compile("^Last in step"))).to_be_visible()


def test_export(visit, keeper):
    page = visit(keeper, "Settings")
    with page.expect_download() as download:
        press(page, "Download")
    entries = [json.loads(line) for line in download.value.path().read_text().splitlines()]
    assert TORTOISE in [entry.get("text") for entry in entries] and entries[-1] == {"type": "end"}


def test_the_engineers_view(visit, keeper):
    keeper.on(3).asks("What is my tortoise called?")
    page = visit(keeper, "Settings")
    page.get_by_role("link", name="engineer").click()
    recall = page.get_by_role("article")
    expect(recall).to_contain_text(re.compile(r"tortoise called\?recalled[\d.]+ ms"))
    recall.locator("summary").first.click()
    expect(recall.get_by_role("row").first).to_contain_text(re.compile(r"\d\.\d\d"))


def test_remembered_text_is_only_ever_text_and_fits_a_small_phone(visit, daemon):
    markup = '<img src=x onerror="document.title=1"><b>zebra</b> ' + "w" * 150
    person = daemon.person(markup, id=f"{markup[:60]}/?#")
    person.says(markup, speaker=markup)
    person.remember(text=markup, at=person.now)
    person.settled().on(3).asks(f"Do you remember {markup}?")
    page = visit(person)
    page.set_viewport_size({"width": 320, "height": 600})

    def check(place):
        expect(page.locator(place).filter(has_text="<b>zebra</b>").first).to_be_visible()
        assert page.evaluate(
            "[...document.querySelectorAll('html, dialog')].every(e => e.scrollWidth <= e.clientWidth)"
        ), place
        expect(page.locator("b, img:not(.robot)")).to_have_count(0)

    check("main .memory")
    sheet = open_card(page, "zebra")
    check(".statement")
    press(sheet, "Change")
    expect(sheet.get_by_role("textbox")).to_have_value(markup)
    for address, place in [("days", ".day"), ("days/2026-06-01", ".bubble"), ("engineer", ".recall"), ("map", ".node")]:
        page.evaluate("address => location.hash = `#/${address}`", address)
        check(place)


def test_every_view_has_an_empty_state_and_every_control_a_name(visit, noor):
    page = visit(noor)
    expect(page.get_by_text("Nothing here yet")).to_be_visible()
    for address, words in [
        ("days", "No conversations here"),
        ("days/2026-01-01", "nothing like that"),
        ("days/2026-13-45", "No conversations here"),
        ("map", "No map yet"),
        ("search", "What are you looking for?"),
        ("waiting", "Nothing is waiting"),
        ("engineer", "No recalls yet"),
        ("settings", "Not in use"),
        ("nonsense", "Nothing here yet"),
    ]:
        page.evaluate("address => location.hash = `#/${address}`", address)
        expect(page.get_by_text(words)).to_be_visible()
        expect(page.get_by_role("heading", level=1)).to_be_focused()
        assert not re.search(
            r"- (button|link|switch|searchbox|textbox|img)(?! \")", page.locator("body").aria_snapshot()
        )


def test_it_explains_a_missing_daemon_or_server_and_recovers(page, own_daemon):
    own_daemon.person().remember(text="Noor can whistle")
    with Web(own_daemon.socket) as web:
        page.goto(f"{web.url}/#key={KEY}")
        sheet = open_card(page, "whistle")
        expect(sheet).to_be_visible()
        own_daemon.stop()
        sheet.get_by_role("switch").click()
        expect(sheet.get_by_role("status")).to_contain_text("isn’t answering")
        expect(sheet.get_by_role("switch")).not_to_be_checked()
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("isn’t answering")
        own_daemon.start()
        press(page, "Try again")
        expect(page.get_by_text("Noor can whistle")).to_be_visible()
    page.get_by_role("link", name="Days").click()
    expect(page.get_by_role("alert")).to_contain_text("Can’t reach the robot")


def test_a_secret_among_the_basics_is_marked(visit, keeper):
    keeper.says("I live in Porto.")
    [home] = [memory for memory in keeper.settled().memories("semantic") if "Porto" in memory.text]
    keeper.edit(memory=home.id, private=True)
    tiles = visit(keeper).locator(".tile")
    expect(tiles.filter(has_text="Porto")).to_contain_text("Private")
    expect(tiles.filter(has_text="Bramble")).not_to_contain_text("Private")


def test_a_friends_words_are_not_shown_as_the_robots(visit, noor):
    noor.hears("Hello there.")
    noor.hears("I am scared of rabbits.", speaker="Ines")
    page = visit(noor, "Days")
    page.locator(".day").click()
    expect(page.locator(".bubble .meta")).to_contain_text(["The robot", "Ines"])
