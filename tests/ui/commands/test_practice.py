from io import BytesIO

from PIL import Image, ImageChops

from blackjack.pictures.layout import corner_of_cell
from tests.support.wording import assert_says

MOVES = ["Hit", "Stand", "Double", "(Split)", "Surrender"]


async def stand_on_soft_18(club, stack, times=1):
    for _ in range(times):
        stack("AS 9S 7S TS")
        await club.slash(club.ada, "blackjack", bet="100")
        await club.press(club.ada, "Stand", wait=4)


def styles(message):
    return {button.label: button.style.name for row in message.components for button in row.children}


async def test_from_a_mistake_through_the_review_to_a_mended_spot(club, stack):
    assert "no mistake" in await club.private(club.ada, "review")
    await stand_on_soft_18(club, stack, times=2)
    review = await club.slash(club.ada, "review")
    assert review.ephemeral
    assert_says(
        club.words(review),
        *("[AS][7S] soft 18 against [9S]", "You chose Stand", "2 times", "Best: Hit", "17 credits"),
        *("Standing wins 40.9%", "round 2"),
    )

    drill = await club.press(club.ada, "Practice: soft 18", review)
    assert drill.ephemeral
    assert_says(club.words(drill), "Practice: soft 18", "Dealer shows 9", "You have soft 18", "weak spot")
    assert club.buttons(drill.response.message) == [*MOVES, "(Next)"]
    verdict = await club.press(club.ada, "Double", drill)
    assert_says(
        club.words(verdict), "❌", "Hit", "A double gets one card", "3 right answers to go", "Hit loses 9.73", "0 of 1"
    )
    shown = styles(verdict.response.message)
    assert (shown["Hit"], shown["Double"], shown["Stand"]) == ("success", "danger", "secondary")
    await club.press(club.ada, "Next", verdict)

    for _ in range(3):
        verdict = await club.press(club.ada, "Hit", await club.slash(club.ada, "practice"))
    assert_says(club.words(verdict), "✅", "weak spot no more", "New feat: Lesson learnt", "1 of 1 right")
    assert "learnt since" in await club.private(club.ada, "review")
    assert await club.balance(club.ada) == "800"


async def test_the_review_pages_and_has_one_button_for_each_hand(club, stack):
    for names in ("A 9 7 T", "A T 7 9", "A 9 A T", "8 9 8 T"):
        stack(names)
        await club.slash(club.ada, "blackjack")
        await club.press(club.ada, "Stand", wait=4)
    review = await club.slash(club.ada, "review")
    assert club.buttons(review.response.message) == [
        "Practice: aces",
        "Practice: 8s",
        "Practice: soft 18",
        "(Previous)",
        "Next",
    ]
    assert "soft 18 against [T" in club.words(await club.press(club.ada, "Next", review))


async def test_progress_shows_on_ones_own_chart(club, stack):
    async def pictures(member):
        chart = await club.slash(member, "strategy")
        return club.words(chart), [Image.open(BytesIO(await file.read())) for file in chart.response.attachments]

    await stand_on_soft_18(club, stack)
    (plain_text, plain), (text, marked) = await pictures(club.bo), await pictures(club.ada)
    assert ("of 80 learnt" in plain_text, "Soft totals: 0 of 80 learnt · 1 weak" in text) == (False, True)
    left, top, right, bottom = ImageChops.difference(plain[1].convert("RGB"), marked[1]).getbbox()
    # A,7 is the sixth row, and a 9 the eighth column.
    cell = corner_of_cell(5, 7)
    assert all(abs(a / 3 - b) < 2 for a, b in zip((left, top, right - 66, bottom - 57), cell * 2, strict=True))
    assert plain[0].tobytes() == marked[0].tobytes()
    for _ in range(3):
        await club.press(club.ada, "Hit", await club.slash(club.ada, "practice"))
    assert "Soft totals: 1 of 80 learnt\n" in (await pictures(club.ada))[0]


async def test_the_review_says_when_the_rules_have_changed(club, stack):
    await stand_on_soft_18(club, stack)
    assert "rules have changed" not in await club.private(club.ada, "review")
    await club.set(surrender="off")
    assert "rules have changed" in await club.private(club.ada, "review")
