"""A hearing for one test on a server that many share."""

from cantosteno.record.events import Stroked
from cantosteno.record.store.reading import read_events


class OwnHearing:
    def __init__(self, court, **particulars):
        self.court = court
        self.name = court.api("admin", "")("POST", "/hearings", particulars)["hearing"]
        self.admin, self.reporter = self.api("admin"), self.api("reporter")

    def api(self, role, **options):
        return self.court.api(role, self.name, **options)

    def url(self, role):
        return f"http://127.0.0.1:{self.court.port}/#{self.court.token(role, self.name)}"

    def manage(self, page):
        """Open the admin's page with the whole server's link."""
        token = self.court.token("admin", "")
        page.goto(f"http://127.0.0.1:{self.court.port}/admin.html#{token}/{self.name}")

    @property
    def settings(self):
        return self.admin("GET", "")["settings"]

    @property
    def status(self):
        return self.admin("GET", "")["status"]

    @property
    def stroke_count(self):
        events = read_events(self.court.data / f"hearings/{self.name}.sqlite")
        return sum(isinstance(event, Stroked) for event in events)

    def text(self, role):
        lines = self.api(role)("GET", "lines")["lines"]
        return "".join(token["text"] for line in lines for token in line["tokens"])
