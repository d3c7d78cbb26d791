"""A hint, and the parts of it that the review, practice and the challenge share."""

from msgspec.structs import asdict

from blackjack.engine.hands import Move
from blackjack.learning.advice import Advice
from blackjack.learning.hints import Hint
from blackjack.odds.chances import Chances
from blackjack.odds.situations import Situation
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.style import Look, bold, embed_of


def hint_screen(look: Look, hint: Hint) -> Payload:
    words, advice = look.words, hint.advice
    lines = [hand_line(look, advice.situation), reason(words, advice)]
    if hint.hands_held > 1:
        lines.insert(0, words.say("coach.split_hand", number=hint.hand_number, hands=hint.hands_held))
    embed = embed_of(words.say("coach.best", move=move_name(words, advice, advice.situation.best)), lines)
    is_side_bet = advice.situation.is_insurance and not advice.is_even_money
    heading = words.say("coach.worth_of_insurance" if is_side_bet else "coach.worth")
    embed.add_field(name=heading, value="\n".join(worth_lines(words, advice)))
    return {"embed": embed.set_footer(text=words.say("coach.basis"))}


def hand_line(look: Look, situation: Situation) -> str:
    hand = situation.hand
    key = "coach.soft_hand" if hand.soft else "coach.hand"
    cards, upcard = look.show_cards(hand.cards), look.show_cards([situation.upcard])
    return look.words.say("coach.natural" if hand.natural else key, cards=cards, total=hand.total, upcard=upcard)


def move_name(words: Words, advice: Advice, move: Move) -> str:
    return words.say("button.even_money" if move is Move.INSURE and advice.is_even_money else f"move.{move}")


def worth_lines(words: Words, advice: Advice, is_staked: bool = True) -> list[str]:
    """Where nothing is staked, the amounts are not called credits."""
    gains, loses = ("coach.gains", "coach.loses") if is_staked else ("quiz.gains", "quiz.loses")
    lines = []
    for move, worth in advice.worths.items():
        name = move_name(words, advice, move)
        key = gains if worth > 0 else loses
        shown = bold(name) if move is advice.situation.best else name
        lines.append(words.say(key if worth else "coach.level", move=shown, amount=abs(worth)))
    return lines


def reason(words: Words, advice: Advice, instead_of: Move | None = None) -> str:
    """Why the best move is best. A double, split or surrender that was made `instead_of` it gets a sentence too."""
    situation, chances = advice.situation, advice.chances
    if chances is None:
        kind = "even_money" if advice.is_even_money and Move.INSURE in advice.worths else "insurance"
        winnings = situation.rules.natural_winnings(advice.bet)
        return words.say(f"coach.reason.{kind}", natural=advice.dealer_natural, bet=advice.bet, winnings=winnings)
    kind, figures = _kind_of_reason(situation, chances), asdict(chances) | _figures_of_moves(situation)
    sentences = [words.say(f"coach.reason.{kind}", **figures)]
    if instead_of and (objection := _kind_of_objection(situation, instead_of, kind)):
        sentences.append(words.say(f"coach.objection.{objection}", **figures))
    elif situation.turns_on_its_cards:
        sentences.append(words.say("coach.by_a_hair"))
    return " ".join(sentences)


def _figures_of_moves(situation: Situation) -> dict[str, float]:
    """A move's value gives how often it wins, if a push counts as half a win."""
    values = situation.values
    unsplit = max([value for move, value in values.items() if move is not Move.SPLIT])
    return {
        "hit_wins": (1 + values.get(Move.HIT, 0)) / 2,
        "double_wins": (1 + values.get(Move.DOUBLE, 0) / 2) / 2,
        "together": unsplit,
        "apart": values.get(Move.SPLIT, 0),
        "playing_on": values[situation.best],
    }


def _kind_of_reason(situation: Situation, chances: Chances) -> str:
    """Which of the chances speak for the best move."""
    move, values = situation.best, situation.values
    if move is Move.HIT and not chances.busts:
        is_double_the_rival = Move.DOUBLE in values and values[Move.DOUBLE] > values[Move.STAND]
        return "hit_not_double" if is_double_the_rival else "hit_safe"
    if move is not Move.STAND:
        return move.value
    if Move.HIT not in values:
        return "stand_only"
    if not chances.busts:
        return "stand_safe"
    return "stand_low" if situation.hand.total < 17 else "stand_high"


def _kind_of_objection(situation: Situation, move: Move, kind_of_reason: str) -> str | None:
    """None where the reason has already answered that move."""
    is_answered = move is Move.DOUBLE and kind_of_reason == "hit_not_double"
    return None if move in (Move.HIT, Move.STAND, situation.best) or is_answered else move.value
