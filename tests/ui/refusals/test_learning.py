from blackjack.learning.refusals import RulesChanged
from tests.support.wire import ADA


async def test_a_drill_whose_move_the_rules_have_taken_away(scene):
    drill = await scene.shown(ADA, "practice", topic="pairs")
    await scene.set(max_hands=1)
    await scene.refused(RulesChanged, scene.click(ADA, drill, "Split"))
