"""Why an interaction is refused before it reaches the game, or could not be answered."""

from blackjack.core.refusals import Refusal


class ServerOnly(Refusal): ...


class WrongChannel(Refusal):
    channel_ids: tuple[int, ...]


class IsBot(Refusal): ...


class NotModerator(Refusal): ...


class NeedsManageServer(Refusal): ...


class NotYourPreview(Refusal): ...


class EveryoneAsModerators(Refusal): ...


class AmbiguousNumber(Refusal):
    value: str


class FileNotDelivered(Refusal): ...


class Automod(Refusal): ...


class Broken(Refusal): ...


class ExportRunning(Refusal): ...


class ValueWithoutSetting(Refusal): ...
