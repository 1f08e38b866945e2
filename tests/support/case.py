"""One hearing on a server that several tests share, used through the HTTP API alone."""

from functools import cache

from cantosteno.exports import txt
from support.live import Api


class Case:
    """`write` is the reporter's. Edits are an editor's, made on the text as it now stands."""

    def __init__(self, court, name):
        self.court, self.name = court, name
        self.record = court.data / f"hearings/{name}.sqlite"
        self._token = cache(lambda role, who: court.token(role, name, name=who, may_save=True))

    @classmethod
    def open(cls, court, **particulars):
        return cls(court, court.api("admin", "")("POST", "/hearings", particulars)["hearing"])

    def api(self, role, who=""):
        return Api(self.court.port, self._token(role, who), self.name)

    @property
    def reporter(self):
        return self.api("reporter")

    @property
    def editor(self):
        return self.api("editor", "Chan")

    @property
    def other_editor(self):
        return self.api("editor", "Wong")

    @property
    def admin(self):
        """For the whole server."""
        return Api(self.court.port, self.court.token("admin", ""), self.name)

    @property
    def options(self):
        return [*self.court.options, "--hearing", self.name]

    def viewer(self, role):
        return self.court.viewer(token=self._token(role, ""))

    def write(self, text):
        self.reporter.write(text)
        return self

    def knowing(self, *names):
        """黃 and 王 sound alike, so a test that needs one of them gives a name."""
        self.reporter("PATCH", "", {"names": names})
        return self

    def direct(self, state, **options):
        self.reporter("PUT", "state", {"state": state, **options})
        return self

    def lines(self, role="reporter"):
        return self.api(role)("GET", "lines", before=200)["lines"]

    def text_for(self, role):
        return txt.paragraphs(self.lines(role)).removesuffix("\n")

    @property
    def text(self):
        return self.text_for("reporter")

    @property
    def tokens(self):
        return [token for line in self.lines() for token in line["tokens"]]

    @property
    def seen(self):
        return self._preview("。", "，", "text")["seen"]

    def passage(self, wanted, index=-1):
        """A place that reads so, as someone who is looking at it now would name it."""
        hit = self.reporter("GET", "search", q=wanted, skip=0)["hits"][index]
        return {"first": hit["first"], "last": hit["last"], "seen": self.seen}

    def opener(self, index=-1):
        """The token that has a paragraph's speaker, as a passage."""
        token = [token for token in self.tokens if "speaker" in token][index]
        return {"first": token["id"], "last": token["id"], "seen": self.seen}

    def tokens_of(self, wanted, index=-1):
        place = self.passage(wanted, index)
        return [token for token in self.tokens if place["first"] <= token["id"] <= place["last"]]

    def edit(self, wanted, text, index=-1):
        return self.editor("POST", "edits", self.passage(wanted, index) | {"text": text})["event"]

    def set_paragraph(self, wanted, speaker):
        change = self.passage(wanted) | {"speaker": speaker}
        return self.editor("POST", "paragraphs", change)["event"]

    def undo(self, event):
        return self.editor("POST", f"edits/{event}/undo")

    def replace_all(self, find, replacement, by="text", onward=True):
        """A global, with every place of its preview ticked."""
        preview = self._preview(find, replacement, by)
        ticked = {"places": [place["first"] for place in preview["places"]], "onward": onward}
        wanted = {"by": by, "find": find, "replacement": replacement, "seen": preview["seen"]}
        return self.editor("POST", "globals", wanted | ticked)["event"]

    def seal(self, wanted, hidden_from="counsel"):
        place = self.passage(wanted)
        extent = {"first": place["first"], "last": place["last"], "hidden_from": hidden_from}
        return self.reporter("POST", "seals", extent)["event"]

    def history(self, first, last=None):
        """The edits of the passage from some words to some others."""
        first, last = self.passage(first)["first"], self.passage(last or first)["last"]
        return self.editor("GET", "history", first=first, last=last)["edits"]

    def certify(self):
        return self.reporter("POST", "certificates", {"certifier": "李速記", "accept": 10**6})

    def export(self, role="bench", **options):
        return self.api(role)("GET", "export", **{"format": "numbered"} | options).decode()

    def _preview(self, find, replacement, by):
        wanted = {"by": by, "find": find, "replacement": replacement}
        return self.editor("POST", "globals/preview", wanted)
