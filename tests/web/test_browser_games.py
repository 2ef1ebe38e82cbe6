"""Every game, played to its end in Chromium."""

import re
from math import atan2, degrees, hypot

from playwright.sync_api import expect

from tests.web.harness import BOT, HERE
from tests.web.tabs import PHONE


def at_table(visit, site, game, *seats, browser=None, **details):
    guest = site.guest()
    table = guest.open(game, *seats, **details)["id"]
    return visit(f"{site.url}/table/{table}", guest, **browser or {}), guest


def test_pig_at_one_screen_from_the_names_to_the_review_and_a_new_game(site, visit):
    tab = visit(f"{site.url}/new/pig", guest := site.guest())
    tab.button("At one screen").click()
    tab.button("+ Add a player").click()
    tab.field("Player 2’s name").fill("<i>Second</i>")
    tab.field("Points to win").fill("4")
    tab.page.get_by_label("Allow hints").check()
    tab.is_accessible()
    tab.button("Start the game").click()

    expect(tab(".player .name")).to_have_text([guest.name, "<i>Second</i>", "Player 3"])
    expect(tab.button("Hold")).to_be_disabled()
    tab.shows("There is nothing to hold before you have rolled.")
    tab.button("Hint").click()
    tab.shows("You must")
    tab.is_accessible()

    colours = {}
    while tab.has_turn():
        panel = tab(".current").evaluate("it => getComputedStyle(it).backgroundColor")
        colours[tab(".current b").first.inner_text()] = panel
        may_hold = len(colours) > 1 and tab.button("Hold").is_enabled()
        # The focus stays on a button from one turn to the next, so the keyboard alone can play.
        tab.button("Hold" if may_hold else "Roll").press("Enter")
    assert len(set(colours.values())) == len(colours) > 1

    view = guest.look(tab.table)["view"]
    for die, face in zip(tab(".dice img").all(), view["last_roll"]["dice"], strict=True):
        expect(die).to_have_attribute("alt", f"A die showing {face}")
        assert die.evaluate("image => image.decode().then(() => image.naturalWidth)")
    winner = tab(".player .name").nth(view["winners"][0]).inner_text()
    assert [line.partition(",")[0] for line in tab.spoken] == [f"{winner} wins"]
    expect(tab("#announcer")).to_contain_text(f"{winner} holds")
    expect(tab(".chart polyline")).to_have_count(3)
    tab.is_accessible()
    tab.button("Menu").click()
    tab.link("New game").click()
    tab.shows("At one screen")


def test_darts_land_in_their_beds_turn_by_turn(site, visit):
    tab, guest = at_table(visit, site, "darts", HERE, BOT, options={"goal": 80}, browser=PHONE)
    tab.is_accessible()
    while tab.has_turn():
        tab.button("Throw").tap()
    darts = guest.look(tab.table)["view"]["last_darts"]
    tips = tab(".dart").evaluate_all(
        "all => all.map(it => it.parentNode.getAttribute('transform'))"
    )
    clockwise = [int(text) for text in tab(".dartboard text").all_text_contents()]
    assert clockwise[:3] == [20, 1, 18]
    for dart, tip in zip(darts, tips, strict=True):
        x, y = map(float, tip.removeprefix("translate(")[:-1].split())
        section = 25 if hypot(x, y) < 15.9 else clockwise[round(degrees(atan2(x, -y)) / 18)]
        assert section == dart["section"]


def test_one_button_plays_a_whole_game_of_darts(site, visit):
    tab = visit(f"{site.url}/darts")
    tab.button("Play a whole game").click()
    expect(tab(".final")).to_contain_text("wins!")
    *scores, winner = map(int, re.findall(r"(?<=: )\d+|\d(?= wins)", tab(".final").inner_text()))
    assert scores[winner - 1] >= 300 > scores[2 - winner]


def test_blackjack_with_a_side_bet_insurance_and_a_split(site, visit):
    tab, guest = at_table(visit, site, "blackjack", HERE, options={"chips": 100_000, "decks": 8})
    tab.shows("Dealer stands on 15")
    expect(tab(".place")).to_have_count(6)
    tab.button("Add $25").click()
    tab(".spot").last.click()
    tab.button("Add $5").click()
    tab.button("Place bet").click()
    tab.shows("bets $25 and $5 on pairs.")

    def play_until(is_wanted):
        """By the API, which is quicker than clicking through the rounds that it takes."""
        while not is_wanted(view := guest.look(tab.table)["hands"][0]["view"]):
            usual = {"bet": "bet 10", "insure": "decline", "hit": "stand"}
            guest.move(tab.table, usual[view["legal"][0]])
        return view

    def play_here(verb, view):
        step = guest.look(tab.table)["step"]
        expect(tab(".status.yours")).to_have_attribute("data-step", str(step))
        expect(tab(".dealer .face-down")).to_be_visible()
        expect(tab(".place .card")).to_have_count(len(view["players"][0]["hands"][0]["cards"]))
        assert not tab.out_of_view()
        tab.button(verb).click()
        return guest.wait(tab.table, lambda table: table["step"] > step)["view"]

    view = play_until(lambda view: "insure" in view["legal"] and view["players"][0]["bet"] == 10)
    tab.shows("Insure for $5? It pays $10")
    expect(tab(".rail .primary")).to_have_count(0)
    play_here("Insure for $5", view)
    play_until(lambda view: "bet" in view["legal"])
    expect(tab(".side-bet").last).to_contain_text("Insurance")

    while play_here("Split", play_until(lambda view: "split" in view["legal"]))["phase"] != "play":
        pass
    expect(tab(".hand")).to_have_count(2)
    expect(tab(".hand.active")).to_have_count(1)
    left, right = (hand.bounding_box() for hand in tab(".hand").all())
    assert left["y"] == right["y"]
    assert left["x"] < right["x"]
    tab.button("Hint").click()
    tab.shows("on average")
    tab.is_accessible()

    tab.button("Leave").click()
    tab.shows("Costliest mistakes")
    view = guest.look(tab.table)["view"]
    paid = view["last_payments"][0]["hands"]
    for shown, hand in zip(tab(".outcome").all_inner_texts(), paid, strict=True):
        assert hand["outcome"].replace("natural", "blackjack") in shown.lower()
        assert not hand["amount"] or f"${abs(hand['amount']):.0f}" in shown
    reds = [card[1] in "HD" for card in view["last_dealer"]["cards"]]
    assert tab(".dealer .card").evaluate_all("all => all.map(it => it.matches('.red'))") == reds


def test_even_or_odd_shows_the_contracts_result_and_its_transaction(site, visit):
    tab = visit(f"{site.url}/even-or-odd", guest := site.guest(), **PHONE)
    # The first round is played, but its answer is lost.
    tab.page.route("**/api/even-or-odd", lambda route: (route.fetch(), route.abort()), times=1)
    tab.button("Play").tap()
    tab.shows("cannot be reached")
    for name in ("Odd", "2", "Play"):
        tab.button(name).tap()
    tab.shows("| Choice: ODD | Player played: 2 | CPU played: ")
    past, _ = (g for g in guest.get("/history") if g["players"][0]["name"] == guest.name)
    tab.shows(past["transaction"])
    tab.shows("You win" if past["players"][0]["won"] else "The CPU wins")
    tab.is_accessible()


def test_morra_is_played_on_its_own_screen_and_on_the_plain_one(site, visit):
    table, *guests = site.pair("morra")
    plain, own = (
        visit(f"{site.url}/table/{table}{query}", guest)
        for query, guest in zip(("?plain", ""), guests, strict=True)
    )
    own.shows("You win if the sum is odd")
    own.is_accessible()
    own.button("Show 2").click()
    plain.field("Or type a move").fill("show 3")
    plain.has_turn()
    plain.press("Enter")
    expect(plain(".toast")).to_contain_text("3")
    plain.is_accessible()
    plain.button("Show 1").click()
    expect(own(".result h2")).to_have_text("You win: 1 + 2 is odd")
    expect(plain(".result h2")).to_have_text("You lose, 1–2")
