"""A refusal in words, with the buttons that lead on from it."""

from discord import ButtonStyle

from blackjack.core.refusals import BadSetting, Refusal
from blackjack.tables.refusals import ChooseAnotherBet, TournamentTerms
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.buttons import Button, button_controls
from blackjack.ui.screens.table_buttons import join_button, offer_buttons
from blackjack.wallets.refusals import Broke


def refusal_screen(words: Words, refusal: Refusal) -> Payload:
    sentences = [words.say(f"refused.{refusal.code}", **vars(refusal))]
    buttons = []
    match refusal:
        case ChooseAnotherBet():
            buttons = offer_buttons(refusal.offers)
        case TournamentTerms():
            buttons = [join_button(refusal.table_key, refusal.table_id)]
        case BadSetting(key="min_bet" | "max_bet" | "default_bet"):
            sentences.append(words.say("settings.bet_limits"))
        case Broke():
            for claim, way_back in (("daily", refusal.daily), ("rescue", refusal.rescue)):
                if way_back and way_back.opens_at:
                    sentences.append(words.say(f"wallet.{claim}_at", at=way_back.opens_at))
                elif way_back:
                    sentences.append(words.say(f"wallet.{claim}_now"))
                    buttons.append(Button(claim, claim, ButtonStyle.success))
    text = " ".join(sentences)
    return {"content": text, "view": button_controls(words, buttons)} if buttons else {"content": text}
