"""Follows the feed's messages as docs/feed.md describes them."""

from cantosteno.exports import txt


class Screen:
    def __init__(self):
        self.messages, self.status, self.caught_up = [], {}, False
        self._lines = {}

    def take(self, message):
        self.messages.append(message)
        self.seen = message.get("seen") or getattr(self, "seen", None)
        match message["type"]:
            case "hello":
                self.hello, self._patches = message, message["patches"]
                self._lines, self.caught_up = {}, False
            case "status":
                self.status = message
            case "lines":
                self._replace(message)
                self.caught_up |= message["start"] == 0
            case "patch":
                self._patches += 1
                assert message["number"] == self._patches
                self._shift(message.get("shifts", []))
                for stretch in message["stretches"]:
                    self._replace(stretch)
        return message

    def _replace(self, stretch):
        start, end = stretch["start"], stretch["end"] or float("inf")
        for line_id in [each for each in self._lines if start <= each < end]:
            del self._lines[line_id]
        self._lines |= {line["id"]: dict(line) for line in stretch["lines"]}

    def _shift(self, shifts):
        size = len(self.hello["margin"])
        for line in self._lines.values() if shifts else ():
            moves = [by for start, by in shifts if start <= line["id"]]
            if moves and "page" in line:
                page, index = divmod(line["page"] * size + line["line"] - 1 + moves[-1], size)
                line["page"], line["line"] = page, index + 1

    @property
    def lines(self):
        return [line for _, line in sorted(self._lines.items())]

    @property
    def tokens(self):
        return [token for line in self.lines for token in line["tokens"]]

    @property
    def text(self):
        return txt.paragraphs(self.lines).removesuffix("\n")
