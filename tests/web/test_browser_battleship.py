import re

from playwright.sync_api import expect

from tests.web.harness import FLEETS, HERE, SHIP_SQUARES
from tests.web.tabs import PHONE

SHIPS = ("aircraft carrier", "battleship", "submarine", "destroyer", "patrol boat")


def ship(tab, index):
    return tab(".harbour button.ship").nth(index)


def lies(tab, index, where):
    expect(ship(tab, index)).to_have_accessible_name(f"{SHIPS[index].capitalize()}, {where}")


def drag_path(tab, index, name):
    """From a ship's first square to a little off the middle of the named one."""
    water, hull = tab(".water").bounding_box(), ship(tab, index).bounding_box()
    side = water["width"] / 10
    column, row = int(name[1:]) - 1, "ABCDEFGHIJ".index(name[0])
    start = (hull["x"] + side / 2, hull["y"] + side / 2)
    return start, (water["x"] + (column + 0.8) * side, water["y"] + (row + 0.3) * side)


def drag_by_mouse(tab, index, name):
    start, end = drag_path(tab, index, name)
    tab.page.mouse.move(*start)
    tab.page.mouse.down()
    tab.page.mouse.move(*end, steps=2)
    tab.page.mouse.up()


def drag_by_touch(tab, index, name):
    screen, (start, end) = tab.context.new_cdp_session(tab.page), drag_path(tab, index, name)
    for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        touches = [{"x": x, "y": y} for x, y in points]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})


def square(tab, board, name):
    return tab(f'.board.{board} .square:is([aria-label="{name}"], [aria-label^="{name},"])')


def test_two_browsers_place_at_once_and_fight_to_the_last_ship(site, visit, launch):
    guests = [site.guest(), site.guest()]
    desk = visit(f"{site.url}/new/battleship", guests[0], viewport={"width": 1280, "height": 900})
    desk.button("Invite friends").click()
    desk.button("Open the table").click()
    with launch() as other_browser:
        link = desk.field("Invite link").input_value()
        phone = visit(link, guests[1], other_browser, **PHONE)
        phone.is_accessible()
        phone.button("Take a seat").tap()
        tabs = [desk, phone]

        expect(phone.button("Done")).to_be_disabled()
        for index, word in enumerate(FLEETS[1].split()[1:]):
            drag_by_touch(phone, index, word[:-1])
        phone.page.reload()
        lies(phone, 0, "F6 to F10")
        assert not phone.out_of_view()
        phone.is_accessible()

        for index, name in enumerate(("A1", "B1", "C1", "D1")):
            drag_by_mouse(desk, index, name)
        ship(desk, 0).click(position={"x": 9, "y": 9})
        lies(desk, 0, "A1 to E1, overlapping")
        ship(desk, 4).focus()
        desk.press("Enter", *["ArrowUp"] * 4, "ArrowRight", "ArrowLeft", "ArrowLeft")
        desk.button("Done").click()
        desk.shows("would lie on another ship")
        ship(desk, 0).press("Enter")
        lies(desk, 4, "E1 to E2")
        phone.button("Done").tap()
        phone.shows(f"Waiting for {guests[0].name}")
        desk.button("Done").click()

        desk.shows("wins the toss")
        winner = guests[0].look(desk.table)["view"]["to_move"]
        shooter, owner = tabs[winner], tabs[1 - winner]
        # The loser sinks the patrol boat and then misses.
        water = [f"{row}{column}" for row in "ABCDEFGHIJ" for column in (3, 4, 5, 6)]
        replies = SHIP_SQUARES[winner][-2:] + [n for n in water if n not in SHIP_SQUARES[winner]]
        for turn, name in enumerate(SHIP_SQUARES[1 - winner]):
            shooter.has_turn()
            if turn == 0:
                expect(owner(".board.front h2")).to_have_text("Your waters")
                expect(shooter(".board.back h2")).to_have_text("Your waters")
                expect(shooter(".board.front .ship")).to_have_count(0)
                expect(shooter.button("Fire")).to_be_disabled()
            square(shooter, "front", name).click()
            shooter.press("Enter")
            if name == SHIP_SQUARES[1 - winner][-1]:
                break
            owner.has_turn()
            if turn in (0, 3):
                expect(square(shooter, "back", name)).to_have_class(re.compile("hit.*latest"))
                expect(square(owner, "back", name)).to_have_class(re.compile("hit.*latest"))
            if turn == 3:
                expect(square(owner, "front", replies[2])).to_have_class(re.compile("miss"))
            if turn == 4:
                check_the_carrier_sinking(shooter, owner)
            if turn < 3:
                square(owner, "front", replies[turn]).click()
                owner.button("Fire").click()
            else:
                guests[1 - winner].move(desk.table, f"fire {replies[turn]}")

        shooter.shows("You win, 17–2")
        owner.shows("You lose, 2–17")
        victor, loser = guests[winner].name, guests[1 - winner].name
        sunk = [f"{loser}: “You sunk my {name}!”" for name in SHIPS]
        assert shooter.spoken == [f"{loser} sunk your patrol boat!", *sunk, "You win, 17–2"]
        lines = [f"{victor}: “You sunk my patrol boat!”", f"{victor} sunk your aircraft carrier!"]
        assert owner.spoken == lines
        expect(owner(".sinking")).to_contain_text("Small, cheap and nimble")
        expect(owner(".sinking a")).to_have_count(0)
        expect(owner(".board .ship")).to_have_count(10)


def check_the_carrier_sinking(shooter, owner):
    for tab, line in ((shooter, "You sunk my"), (owner, "sunk your")):
        expect(tab(".sinking h2")).to_contain_text(f"{line} aircraft carrier!")
        expect(tab(".sinking")).to_contain_text("A carrier <img src=x> from the stand-in.")
        expect(tab(".sinking a")).to_have_text([re.compile("Wikipedia"), "CC BY-SA 4.0"])
    expect(shooter(".board.back .ship.sunk")).to_have_count(1)
    assert not owner.out_of_view()
    owner.is_accessible()
    owner.button("Menu").click()
    owner.button("Mute").click()
    owner.press("Escape")


def test_at_one_screen_the_fleets_stay_hidden_and_the_coin_and_boards_move(site, visit):
    guest = site.guest()
    table = guest.open("battleship", HERE, HERE | {"name": "Rival"}, hints=True)["id"]
    note = (
        "window.moved = []; addEventListener('animationstart', e => moved.push(e.animationName));"
    )
    tab = visit(f"{site.url}/table/{table}", guest, script=note, reduced_motion="no-preference")
    tab.button("Menu").click()
    tab.field("Pace").select_option("normal")
    tab.press("Escape")
    for button in ("Random", "Done", "I am Rival", "Random", "Done"):
        tab.button(button).click()
    tab.page.wait_for_function("() => moved.includes('toss')")
    tab.button("Hint").click()
    expect(tab(".square[aria-label$='likely']")).to_have_count(100)
    expect(tab(".board .ship")).to_have_count(0)
    tab.button("My ships").click()
    expect(tab(".board.back .ship")).to_have_count(5)

    tab.page.evaluate("moved.length = 0")
    tab(".board.front .square[tabindex='0']").focus()
    tab.press(*["ArrowUp"] * 9, *["ArrowLeft"] * 9, "ArrowDown", "ArrowRight", "Enter")
    tab.shows("fires at B2")
    tab.page.wait_for_function("() => moved.includes('burst') && moved.includes('swing-forward')")
    expect(tab(".board .ship")).to_have_count(0)
    tab.page.emulate_media(reduced_motion="reduce")
    assert tab(".board.front").evaluate("it => getComputedStyle(it).animationName") == "none"
