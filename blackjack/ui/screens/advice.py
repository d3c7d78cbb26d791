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


def reason(words: Words, advice: Advice, made: Move | None = None) -> str:
    """The best move, set against a wrong one that was `made`, or else against the next best."""
    situation, chances = advice.situation, advice.chances
    if chances is None:
        kind = "even_money" if advice.is_even_money and Move.INSURE in advice.worths else "insurance"
        winnings = situation.rules.natural_winnings(advice.bet)
        return words.say(f"coach.reason.{kind}", natural=advice.dealer_natural, bet=advice.bet, winnings=winnings)
    compared = [situation.best, made] if made and made is not situation.best else _two_best(advice)
    if Move.SPLIT in compared:
        sentences = [_about_splitting(words, situation, chances, compared)]
    else:
        sentences = [_about_move(words, situation, chances, move) for move in compared]
        sentences.append(words.say("coach.pushes"))
    if situation.usual:
        sentences.append(words.say("coach.exception", move=move_name(words, advice, situation.usual)))
    if situation.out_of_reach:
        sentences.append(words.say("coach.out_of_reach", move=move_name(words, advice, situation.out_of_reach)))
    return " ".join(sentences)


def _two_best(advice: Advice) -> list[Move]:
    """Nobody thinks of surrendering a hand that wins."""
    is_winning = advice.worths[advice.situation.best] > 0
    return [move for move in advice.worths if not (is_winning and move is Move.SURRENDER)][:2]


def _about_move(words: Words, situation: Situation, chances: Chances, move: Move) -> str:
    """Every move is told by how often it wins, which follows from its value if a push counts as half a win."""
    bets = 2 if move is Move.DOUBLE else 1
    wins, kind = (1 + situation.values[move] / bets) / 2, move.value
    if move is Move.HIT and not chances.busts:
        kind = "hit_safe"
    elif move is Move.STAND and situation.hand.total < 17:
        kind = "stand_low"
    return words.say(f"coach.reason.{kind}", wins=wins, **asdict(chances))


def _about_splitting(words: Words, situation: Situation, chances: Chances, compared: list[Move]) -> str:
    """Two hands have no one chance of winning, so a split is told by what it returns."""
    [other] = [move for move in compared if move is not Move.SPLIT]
    apart, together = situation.values[Move.SPLIT], situation.values[other]
    return words.say(f"coach.split_or.{other}", apart=apart, together=together, dealer_busts=chances.dealer_busts)
