import pytest

from parlour.errors import ParlourError
from parlour.names import checked_name, folded, looks, plain_text, unique_name

PIRATE = "\U0001f3f4\u200d\u2620\ufe0f"
FAMILY = "\U0001f469\u200d\U0001f469\u200d\U0001f467\u200d\U0001f466"
PERSIAN = "\u06af\u0644\u200c\u0646\u0627\u0631"
WALES = "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"


@pytest.mark.parametrize(
    "name",
    [PERSIAN, PIRATE, WALES, FAMILY * 16, "e\u0301" * 16, "1\ufe0f\u20e3", "\U0001fae8", "क्षत्रिय"],
)
def test_names_that_people_really_have_are_kept_whole(name):
    assert checked_name(name) == plain_text(name, 16) == name


@pytest.mark.parametrize("typed", ["Ben\ufe0f", " Ben\u00a0", "Ben\u2800", "B\ufe00en"])
def test_what_no_reader_sees_is_dropped(typed):
    assert checked_name(typed) == "Ben"


@pytest.mark.parametrize(
    "name",
    [
        *("", "\ufe0f", "\u3164", "\u0301a", "a\u200db", "a\u200bb", "a\u202eb", "\ud800"),
        *(FAMILY * 17, "a" + "\u0301" * 30, "Ben\U000e0067", "x" * 100_000),
    ],
    ids=lambda name: ascii(name[:3]),
)
def test_a_name_that_hides_something_or_is_too_long_is_refused(name):
    with pytest.raises(ParlourError, match="1 to 16"):
        checked_name(name)


@pytest.mark.parametrize(
    ("real", "other"),
    [
        *(("Ada", other) for other in ("\u0410da", "\u0430DA", "ADA", "\uff21da")),
        *(("Ian", "lan"), ("Ian", "ian"), ("Bob", "B0b"), ("Ben", "\u0412en"), ("Tom", "Torn")),
        *(("Zo\u00eb", "Zoe\u0308"), (PERSIAN, PERSIAN.replace("\u200c", "")), ("Bo", "B\u0647")),
    ],
)
def test_look_alikes_are_known(real, other):
    assert looks(real) & looks(other)


@pytest.mark.parametrize(("one", "other"), [("Ali", "All"), ("Zoe", "Zo\u00eb"), ("P 1", "P 2")])
def test_different_names_stay_apart(one, other):
    assert not looks(one) & looks(other)


def test_text_is_cut_between_what_a_reader_sees():
    assert plain_text(f"a{FAMILY}\x1b\u202e{PIRATE}z", 3) == f"a{FAMILY}{PIRATE}"
    assert unique_name(FAMILY * 16, [FAMILY * 16]) == f"{FAMILY * 14} 2"
    assert unique_name("\u0410da", ["ada", "Ada 2"]) == "\u0410da 3"
    assert folded("STRASSE") == folded("Stra\u00dfe")
