"""One hearing on a server that several tests share, with a link for each person in court."""

import secrets
import time
from functools import cached_property

from cantosteno.exports import txt
from support.desk import strokes_for
from support.live import Api, eventually

SEALED = "[已封存]"


def now():
    """A moment that is after all that came before the call, and before all that follows it."""
    moment = time.time_ns() // 10**6 + 5
    eventually(lambda: time.time_ns() // 10**6 > moment + 5)
    return moment


def once_passed(milliseconds):
    """For what the server measures by its clock, and shows no sign of."""
    start = now()
    eventually(lambda: now() > start + milliseconds)


def _link_for(role):
    return cached_property(lambda case: case.court.api(role, case.name, may_save=True))


class Case:
    """Its public feed is on, with no delay, unless `public` is false."""

    reporter, editor, bench = map(_link_for, ["reporter", "editor", "bench"])
    counsel, public = map(_link_for, ["counsel", "public"])

    def __init__(self, court, public=True, **particulars):
        token = court.token("admin", "")
        self.name = Api(court.port, token)("POST", "/hearings", particulars)["hearing"]
        self.court, self.admin = court, Api(court.port, token, self.name)
        self.record = court.data / f"hearings/{self.name}.sqlite"
        if public:
            self.admin("PUT", "public", {"on": True, "delay": 0})

    def write(self, text):
        self.reporter.write(text)
        return self

    def write_late(self, *parts):
        """As the page's keyboard does after an outage. Each part is a text and its time."""
        timed = [(sorted(s.keys), when) for text, when in parts for s in strokes_for(text)]
        keys, times = zip(*timed, strict=True)
        sent = {"epoch": secrets.token_hex(4), "first": 1, "strokes": keys, "times": times}
        return self.reporter("POST", "strokes", sent)

    def say(self, text):
        """An answer that is spelt just so, and settled."""
        self.write("答：法官閣下")
        self.type_over("法官閣下", text, self.reporter)
        return self

    def type_over(self, wanted, text, api=None):
        api = api or self.editor
        return api("POST", "edits", api.passage(wanted) | {"text": text})["event"]

    def ends(self, wanted):
        passage = self.reporter.passage(wanted)
        return {"first": passage["first"], "last": passage["last"]}

    def seal(self, wanted, **options):
        return self.bench("POST", "seals", self.ends(wanted) | options)["event"]

    def order(self, name, **options):
        return self.bench("POST", "orders", {"name": name, **options})

    def replace_all(self, find, replacement, by="text"):
        """A global, with every place of its preview ticked. Returns the preview."""
        wanted = {"by": by, "find": find, "replacement": replacement}
        preview = self.editor("POST", "globals/preview", wanted)
        places = [place["first"] for place in preview["places"]]
        self.editor("POST", "globals", wanted | {"places": places, "seen": preview["seen"]})
        return preview

    def direct(self, state):
        self.reporter("PUT", "state", {"state": state})
        return self

    def certify(self):
        self.direct("recess").reporter("POST", "certificates", {"certifier": "Lee", "accept": 999})
        return self

    def lines(self, role):
        return getattr(self, role)("GET", "lines", before=200)["lines"]

    def text(self, role):
        return txt.paragraphs(self.lines(role)).removesuffix("\n")

    def spoken(self, role):
        """Without the court's own notes, which give the time of day."""
        lines = [line for line in self.lines(role) if line.get("style") != "note"]
        return txt.paragraphs(lines).removesuffix("\n")

    def export(self, role, format="txt", **wanted):  # noqa: A002
        return getattr(self, role)("GET", "export", format=format, **wanted).decode()

    def viewer(self, role):
        viewer = self.court.viewer(token=getattr(self, role).token)
        return viewer.until(lambda viewer: viewer.status)

    def status(self, role):
        return self.viewer(role).status
