"""Learning and checking the game: help, rules, the coach, and proofs."""

import discord
from discord import app_commands

from blackjack.core.refusals import Refusal
from blackjack.engine.proof import write_proof
from blackjack.engine.rules import Rules
from blackjack.odds.chart import chart
from blackjack.reports import history
from blackjack.tables import actions
from blackjack.tables.live.table import Table
from blackjack.tables.registry import Room
from blackjack.text.words import catalogue, say
from blackjack.ui.commands.tables import clicked_table
from blackjack.ui.request import Ask, attachment
from blackjack.ui.routing import Routes
from blackjack.ui.screens.table import FELT, decks, rules_summary
from blackjack.worker import jobs

routes = Routes()

RoundNumber = app_commands.Range[int, 1]
_CHARTS_KEPT = 16


async def edge_line(room: Room) -> str:
    try:
        player_ev = (await room.house.coach.wait_for(room.settings.rules)).player_ev
    except Refusal:
        return say("rules.edge_unknown")
    return say("rules.player_edge" if player_ev > 0 else "rules.house_edge", edge=abs(player_ev))


def _rule_lines(rules: Rules) -> list[str]:
    after_split = say("rules.after_split" if rules.double_after_split else "rules.not_after_split")
    resplit = say("rules.resplit" if rules.resplit_aces else "rules.no_resplit")
    double = "rules.double_any" if rules.double_on == "any" else "rules.double_totals"
    return [
        say("rules.pays", pays=rules.blackjack_pays),
        say("rules.dealer_hits" if rules.hit_soft_17 else "rules.dealer_stands"),
        say("rules.shuffled" if rules.shuffle_every_round else "rules.lasting", decks=decks(rules)),
        say(double, totals=rules.double_on, after_split=after_split),
        say("rules.split" if rules.max_hands > 1 else "rules.no_split", hands=rules.max_hands, resplit=resplit),
        say("rules.surrender" if rules.surrender else "rules.no_surrender"),
        say("rules.insurance" if rules.insurance else "rules.no_insurance"),
    ]


@routes.command("rules")
async def rules(ask: Ask) -> None:
    table = ask.room.settings.table
    lines = [
        *_rule_lines(ask.room.settings.rules),
        ask.say("rules.limits", lowest=table.limits.lowest, highest=table.limits.highest),
        say(f"rules.{table.turns}", seats=table.seats),
        say("rules.timers", shared=table.turn_seconds, solo=table.solo_turn_seconds),
        "",
        await edge_line(ask.room),
    ]
    await ask.private(embed=discord.Embed(title=say("rules.title"), description="\n".join(lines), colour=FELT))


@routes.command("help")
async def help_command(ask: Ask) -> None:
    body = say("help.body", pays=ask.room.settings.rules.blackjack_pays)
    embed = discord.Embed(title=say("help.title"), description=body, colour=FELT)
    if ask.is_moderator:
        embed.add_field(name=say("help.moderators"), value=say("help.moderator_body"))
    await ask.private(embed=embed)


async def _hint(ask: Ask, table: Table) -> None:
    seat, values = actions.hint(ask.room, table, ask.user_id)
    assert table.state.record
    bet = table.state.record.deal.bets[seat]
    (best, most), *others = sorted(values.items(), key=lambda item: -item[1])
    lines = [say("coach.best", move=say(f"move.{best}"), value=round(most * bet))]
    lines += [say("coach.other", move=say(f"move.{move}"), cost=round((most - value) * bet)) for move, value in others]
    await ask.private("\n".join([*lines, say("coach.basis")]))


@routes.command("hint")
async def hint_command(ask: Ask) -> None:
    await _hint(ask, actions.hand_table(ask.room, ask.user_id))


@routes.click("hint")
async def hint_click(ask: Ask, key: str) -> None:
    await _hint(ask, await clicked_table(ask, key))


@routes.command("strategy")
async def strategy(ask: Ask) -> None:
    house, rules, charts = ask.room.house, ask.room.settings.rules, ask.services.strategy_charts
    picture = charts.get(rules)
    if picture is None:
        labels = {key.partition(".")[2]: text for key, text in catalogue().items() if key.startswith("strategy.")}
        picture = await house.worker.run(jobs.draw_strategy, chart(await house.coach.wait_for(rules)), labels)
        charts[rules] = picture
        if len(charts) > _CHARTS_KEPT:
            del charts[next(iter(charts))]
    embed = discord.Embed(title=say("coach.title"), colour=FELT).set_footer(text=rules_summary(rules))
    file = attachment("best-moves.png", picture, say("strategy.description"))
    await ask.private(embed=embed.set_image(url=file.uri), file=file)


@routes.command("verify")
async def verify(ask: Ask, round: RoundNumber | None = None) -> None:
    proof = (await history.past_round(ask.room, round, ask.user_id)).proof()
    body = say("verify.body", commitment=proof.commitment, seed=proof.seed, public=proof.public)
    embed = discord.Embed(title=say("verify.title", number=proof.round), description=body, colour=FELT)
    await ask.private(embed=embed, file=attachment(f"round-{proof.round}.json", write_proof(proof)))
