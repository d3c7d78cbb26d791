"""`/review` and `/practice`. Both are private, and stake nothing."""

from blackjack.engine.hands import Move
from blackjack.learning import practice
from blackjack.learning.practice import Topic
from blackjack.learning.review import review
from blackjack.odds.spots import Spot
from blackjack.ui.payload import Payload
from blackjack.ui.request import Request
from blackjack.ui.routes import Routes
from blackjack.ui.screens.practice import Session, drill_screen, drill_verdict_screen
from blackjack.ui.screens.review import review_screen

routes = Routes()


@routes.command("review")
async def review_command(request: Request) -> None:
    await review_page(request, "1")


@routes.click("review")
async def review_page(request: Request, page: str) -> None:
    await request.reply.page(**review_screen(request.look, await review(request.server, request.user_id, int(page))))


@routes.command("practice", choices={"topic": list(Topic)})
async def practice_command(request: Request, topic: str = Topic.WEAK.value) -> None:
    await request.reply.private(**await _drill(request, Session(Topic(topic))))


@routes.click("practise")
async def practise(request: Request, session: str) -> None:
    await request.reply.private(**await _drill(request, Session.read(session)))


@routes.click("next_drill")
async def next_drill(request: Request, session: str, after: str) -> None:
    await request.reply.update(**await _drill(request, Session.read(session), Spot.from_key(after)))


@routes.click("drill")
async def answer(request: Request, session: str, dealt: str, owed: str, move: str) -> None:
    *cards, upcard = bytes.fromhex(dealt)
    verdict, still_owed = await practice.answer_drill(
        request.server, request.caller, tuple(cards), upcard, int(owed), Move(move)
    )
    scored = Session.read(session).after(verdict)
    await request.reply.update(**drill_verdict_screen(request.look, scored, verdict, int(owed), still_owed))


async def _drill(request: Request, session: Session, after: Spot | None = None) -> Payload:
    drill = await practice.next_drill(request.server, request.user_id, session.focus, after)
    return drill_screen(request.look, session, drill)
