"""`cantosteno practice`, and someone at its page."""

import re

from support.live import CANTOSTENO, Program
from support.pages import chord

# The ordinary keyboard's key for each key of a standard machine.
KEYBOARD = dict(
    zip(
        "# S- T- K- P- W- H- R- A- O- * -E -U -F -R -P -B -L -G -T -S -D -Z".split(),
        "1awsedrfcvtnmujikolp;['",
        strict=True,
    )
)


class Practice(Program):
    def start(self, *options):
        self.launch([*CANTOSTENO, "practice", "--port", "0", "--no-browser", *options], "Ctrl-C")
        self.url = re.search(r"Practice: (\S+)", self.log)[1]
        return self


def write(page, stroke):
    chord(page, [KEYBOARD[key] for key in stroke.standard_keys])


def follow_the_hint(page):
    """Ask for it if it has faded."""
    if not (caps := page.locator("#hint kbd").all_text_contents()):
        page.keyboard.press("Enter")
        caps = page.locator("#hint kbd").all_text_contents()
    chord(page, [cap.lower() for cap in caps])


def begin(page, lesson):
    page.locator("[name=course]").click()
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    page.locator(".lessons button", has_text=lesson).first.click()
    page.get_by_role("button", name="Start practising").click()
