from blackjack.learning.refusals import AttemptUsed, ChallengeOver, RulesChanged
from tests.support.wire import ADA


async def test_a_drill_whose_move_the_rules_have_taken_away(scene):
    drill = await scene.shown(ADA, "practice", topic="pairs")
    await scene.set(max_hands=1)
    await scene.refused(RulesChanged, scene.click(ADA, drill, "Split"))


async def test_a_challenge_after_a_deletion_and_after_its_day(scene):
    challenge = await scene.shown(ADA, "challenge")
    await scene.click(ADA, challenge, "Stand")
    await scene.confirmed(ADA, "account delete")
    await scene.refused(AttemptUsed, scene.slash(ADA, "challenge"))
    scene.wire.clock.step(86_400)
    await scene.refused(ChallengeOver, scene.click(ADA, challenge, "Next"))
