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
    kind = _kind_of_reason(situation, chances)
    sentences = [words.say(f"coach.reason.{kind}", margin=situation.margin, **asdict(chances))]
    if instead_of in (Move.DOUBLE, Move.SPLIT, Move.SURRENDER) and instead_of is not situation.best:
        sentences.append(_objection(words, situation, chances, instead_of))
    elif situation.turns_on_its_cards:
        sentences.append(words.say("coach.by_a_hair"))
    return " ".join(sentences)


def _kind_of_reason(situation: Situation, chances: Chances) -> str:
    """Which of the chances speak for the best move."""
    move = situation.best
    if move is Move.HIT and not chances.busts:
        return "hit_safe"
    if move is not Move.STAND:
        return move.value
    if Move.HIT not in situation.values:
        return "stand_only"
    if not chances.busts:
        return "stand_safe"
    return "stand_low" if situation.hand.total < 17 else "stand_high"


def _objection(words: Words, situation: Situation, chances: Chances, move: Move) -> str:
    value, kind = situation.values[situation.best], move.value
    if move is Move.SURRENDER:
        kind = "surrender_of_winner" if value > 0 else "surrender"
    misses, cost = 1 - chances.makes_hand, situation.cost_of(move)
    return words.say(f"coach.objection.{kind}", misses=misses, cost=cost, value=abs(value))
