"""All that surrounds the games, in Chromium."""

import json
import secrets

from playwright.sync_api import expect

from tests.web.harness import BOT, HERE
from tests.web.tabs import PHONE


def test_a_newcomer_starts_a_game_by_keyboard_and_takes_it_to_another_device(site, visit):
    tab, name = visit(site.url), f"New {secrets.token_hex(4)}"
    tab.shows("As a guest you trust the host")
    tab.is_accessible()
    tab.button("Play a bot: Pig").press("Enter")
    tab.page.keyboard.type("Dealer\n")
    tab.shows("is taken; choose another")
    tab.is_accessible()
    tab.press("Control+A")
    tab.page.keyboard.type(f"{name}\n")
    expect(tab(".player .name")).to_have_text([name, "Casual bot"])
    tab.has_turn()
    tab.button("Roll").press("Enter")
    tab.shows(f"{name} rolls")
    tab.has_turn()
    expect(tab.button("Roll")).to_be_focused()
    tab.page.reload()
    assert tab.has_turn()

    tab.button(name).click()
    phone = visit(site.url, **PHONE)
    phone.button("Log in").tap()
    phone.page.get_by_text("I have a key").tap()
    phone.field("Login key").fill(tab.field("Login key").input_value())
    phone.button("Use key").tap()
    phone.shows("Your tables")
    phone.is_accessible()
    phone.link("Return").tap()
    assert phone.has_turn()
    assert phone.table == tab.table


def test_a_press_too_many_on_add_a_player_starts_nothing_and_darts_has_one_bot(site, visit):
    tab = visit(f"{site.url}/new/pig", guest := site.guest())
    for _ in range(5):
        tab.button("+ Add a player").click(force=True)
    tab.shows("The table is full.")
    expect(tab(".new-seat")).to_have_count(6)
    assert not [table for table in guest.get("/tables") if table["seats"][0]["is_yours"]]
    tab.page.goto(f"{site.url}/new/darts")
    tab.button("Against bots").click()
    expect(tab.field("Player 2’s level")).to_have_count(0)
    tab.button("Start the game").click()
    expect(tab(".player .name")).to_have_text([guest.name, "Bot"])
    tab.shows("No clock")


def test_watching_a_closed_socket_and_resigning(site, visit):
    table, *guests = site.pair("darts")
    keep = "window.sockets = []; window.WebSocket = class extends WebSocket {"
    keep += " constructor(url) { super(window.isCut ? url + '/cut' : url); sockets.push(this); } };"
    player = visit(f"{site.url}/table/{table}", guests[0], script=keep)
    onlooker = visit(f"{site.url}/table/{table}")
    onlooker.shows("Watching")
    expect(onlooker.button("Throw")).to_have_count(0)

    player.page.evaluate("isCut = true; sockets.at(-1).close()")
    player.shows("The connection is lost")
    player.button("Throw").click()
    player.page.evaluate("isCut = false")
    expect(onlooker(".dart")).to_have_count(3)
    expect(player(".banner")).to_have_count(0)

    player.button("Resign").click()
    player.button("Yes, resign").click()
    expect(onlooker(".result")).to_contain_text(f"{guests[1].name} wins{guests[0].name} resigned.")


def test_a_past_game_is_found_stepped_through_checked_and_downloaded(site, visit):
    guest = site.guest()
    ending = guest.finish(guest.open("pig", HERE, BOT, options={"goal": 10})["id"])["ending"]
    check = guest.get(f"/records/{ending['record']}/check")
    tab = visit(f"{site.url}/scores/pig", **PHONE)
    expect(tab(".bots")).to_contain_text("Random bot")
    expect(tab(".leaderboard").first).not_to_contain_text("Random bot")
    tab.is_accessible()
    tab(f"a[href='/replay/{ending['record']}']").tap()
    tab.button("Next").tap()
    tab.shows(f"{guest.name} rolls {' and '.join(check['draws'][0]['outcomes'][0].split()[1:])}")
    tab.press("End")
    expect(tab(".stepper p")).to_contain_text(" wins, ")
    tab.press("ArrowLeft", "ArrowLeft")
    expect(tab(".current")).to_contain_text("Current player")
    assert not tab.out_of_view()
    tab.button("Moves").tap()
    tab.button("The start.").tap()
    expect(tab.field("Step")).to_have_value("0")
    tab.button("Moves").tap()
    tab(".chart").tap(position={"x": tab(".chart").bounding_box()["width"] - 5, "y": 20})
    expect(tab(".current")).to_contain_text("Winner")
    tab.is_accessible()

    tab.link("Check this game").tap()
    expect(tab(".finding h2")).to_have_text(["This game was played by the rules."])
    tab(".draws summary").first.tap()
    for proof in (ending["transaction"], check["draws"][0]["word"], *check["draws"][0]["secrets"]):
        tab.shows(proof)
    tab.is_accessible()
    with tab.page.expect_download() as download:
        tab.link("Download the record").tap()
    assert json.loads(download.value.path().read_text()) == guest.get(
        f"/records/{ending['record']}"
    )

    tab.link("Fair play").tap()
    tab.shows("Holding your own keys removes that")
    tab.is_accessible()
    tab.page.goto(f"{site.url}/replay/zzz")
    tab.shows("There is no such finished game")
