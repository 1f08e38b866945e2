"""A page that says Live shows the newest text that its role may see."""

import itertools
import random

import pytest
from playwright.sync_api import expect
from support.pages import (
    LAPTOP,
    PHONE,
    expect_state,
    line_with,
    press,
    seal,
    write_and_wait,
)

LINES = 450
numbers = itertools.count(LINES)

# It stands between the page and its socket. With `lag`, the browser draws two frames before each
# message, as it does on a slow network. It also looks at every frame, and puts in `lies` each time
# that the page has said Live for three frames without the newest token that it was sent in sight.
WATCHER = """
    Object.assign(window, { lag: false, lies: [], liveFrames: 0, newest: 0 });
    const frame = () => new Promise(requestAnimationFrame);
    window.WebSocket = class extends WebSocket {
        constructor(address) {
            super(address);
            window.socket = this;
            let queue = Promise.resolve();
            this.addEventListener("message", (event) => {
                queue = queue.then(() => lag && frame().then(frame)).then(() => this.pass(event));
            });
        }
        set onmessage(handler) {
            this.handler = handler;
        }
        pass(event) {
            if (!this.handler) return;
            const message = JSON.parse(event.data);
            for (const { end, lines } of message.stretches ?? [message]) {
                const token = end === null && lines.flatMap((line) => line.tokens).at(-1);
                if (token) newest = token.id;
            }
            this.handler(event);
        }
    };
    // A caption may be rolling into sight from up to two rows below.
    window.shows = (id, mayRoll) => {
        const span = document.querySelector("#transcript .line:last-child .words > :last-child");
        if (!(span?.dataset.id >= id)) return false;
        const [box, view] = [span, scroller].map((node) => node.getBoundingClientRect());
        const rolls = mayRoll && "captions" in document.documentElement.dataset;
        const middle = (box.top + box.bottom) / 2;
        const bottom = Math.min(view.bottom, innerHeight) + (rolls ? 2 * box.height : 0);
        return box.width > 0 && middle > view.top && middle < bottom;
    };
    (async () => {
        for (let wrong = 0; await frame(); ) {
            const isLive = document.body?.dataset.state === "live";
            liveFrames += isLive;
            wrong = isLive && !shows(newest, true) ? wrong + 1 : 0;
            if (wrong === 3) lies.push(`${newest} is not in sight at ${scroller.scrollTop}`);
        }
    })();
"""


@pytest.fixture(scope="module")
def court(shared_court):
    shared_court.api("admin")("PUT", "public", {"on": True, "delay": 0})
    write_and_wait(shared_court, "\n".join(f"問：法官閣下{n}。" for n in range(LINES)))
    return shared_court


class Screen:
    """A page, and what its reader has asked of it."""

    def __init__(self, court, page, role):
        self.page, self.api = page, court.api(role)
        self.is_following, self.has_captions = True, False
        page.add_init_script(WATCHER)
        page.goto(court.url(role))
        expect_state(page, "live")

    def expect_the_newest(self):
        newest = self.api("GET", "lines", before=1)["lines"][-1]["tokens"][-1]["id"]
        is_right = "(id) => document.body.dataset.state === 'live' && shows(id)"
        self.page.wait_for_function(is_right, arg=newest)
        assert self.page.evaluate("lies") == []

    def key(self, key):
        self.page.locator("#scroller").focus()
        self.page.keyboard.press(key)

    def cut(self):
        self.page.evaluate("socket.close()")
        self.page.wait_for_function("() => socket.readyState === WebSocket.OPEN")

    def scroll_back(self, distance):
        size = self.page.viewport_size
        self.page.mouse.move(size["width"] / 3, size["height"] / 2)
        self.page.mouse.wheel(0, -distance)
        expect(self.page.locator("#to-live")).to_be_visible()


def say_more(court):
    write_and_wait(court, f"答：法官閣下{next(numbers)}。")


@pytest.mark.parametrize("trouble", ["cut", "seal"])
def test_captions_come_back_to_the_newest_rows(court, page, trouble):
    screen = Screen(court, page, "counsel")
    screen.key("c")
    page.evaluate("lag = true")
    screen.cut() if trouble == "cut" else seal(court, "閣下440。")
    say_more(court)
    screen.expect_the_newest()


@pytest.mark.parametrize("trouble", ["cut", "seal", "order"])
def test_the_text_comes_back_when_its_lines_are_slow_to_follow_the_greeting(court, page, trouble):
    screen = Screen(court, page, "counsel")
    press(page, "Search")
    page.mouse.move(400, 300)
    page.evaluate("lag = true")
    if trouble == "order":
        court.api("bench")("POST", "orders", {"name": "陳美玲"})
    else:
        screen.cut() if trouble == "cut" else seal(court, "閣下441。")
    say_more(court)
    screen.expect_the_newest()


def test_a_page_whose_newest_text_is_out_of_sight_does_not_say_live(court, new_page):
    screen = Screen(court, page := new_page(size=PHONE), "counsel")
    screen.scroll_back(900)
    expect(page.locator("#state")).to_have_text("Looking back")
    press(page, "Back to live")
    screen.expect_the_newest()
    press(page, "Contents")
    expect(page.locator("#state")).to_have_text("Looking back")
    for key in "Escape", "c", "b":
        screen.key(key)
    expect(page.locator("#state")).to_have_text("Cleared")
    say_more(court)
    screen.expect_the_newest()


def test_the_keyboard_scrolls_back_and_reaching_the_end_follows_again(court, page):
    screen = Screen(court, page, "counsel")
    screen.key("PageUp")
    expect_state(page, "looking-back")
    say_more(court)
    page.mouse.move(400, 300)
    while page.locator("#to-live").is_visible():
        page.mouse.wheel(0, 500)
    screen.expect_the_newest()


class Proceedings:
    """Each step is something that happens in court, or that one reader does."""

    def __init__(self, court, chance):
        self.court, self.chance, self.bench = court, chance, court.api("bench")
        self.unsealed, self.order = chance.sample(range(300, 440), 100), None

    def speak(self, _):
        words = "法官閣下，" * self.chance.choice([0, 0, 1, 8])
        write_and_wait(self.court, f"答：{words}法官閣下{next(numbers)}。")

    def seal(self, _):
        seal(self.court, f"閣下{self.unsealed.pop()}。")

    def make_or_lift_an_order(self, _):
        if self.order:
            self.bench("DELETE", f"restrictions/{self.order}")
        self.order = not self.order and self.bench("POST", "orders", {"name": "李志強"})["event"]

    def reconnect(self, screen):
        screen.cut()

    def use_a_panel(self, screen):
        if not screen.has_captions:
            press(screen.page, self.chance.choice(["Search", "Contents", "Notes", "Display"]))
            if screen.page.viewport_size["width"] < 800:  # It covers the text.
                screen.key("Escape")

    def switch_captions(self, screen):
        screen.key("c")
        screen.is_following, screen.has_captions = True, not screen.has_captions

    def scroll_back_or_return(self, screen):
        if not screen.is_following:
            screen.key("End")
            screen.is_following = True
        elif not screen.has_captions:
            screen.expect_the_newest()
            screen.scroll_back(self.chance.choice([200, 1500, 6000]))
            screen.is_following = False

    def resize_the_type(self, screen):
        screen.key(self.chance.choice("+-"))

    def change_the_lag(self, screen):
        screen.page.evaluate("lag = !lag")

    WEIGHTS = {
        speak: 5,
        seal: 3,
        make_or_lift_an_order: 2,
        reconnect: 1,
        use_a_panel: 3,
        switch_captions: 2,
        scroll_back_or_return: 3,
        resize_the_type: 1,
        change_the_lag: 1,
    }


def test_live_is_true_through_200_mixed_steps(court, new_page):
    chance = random.Random(18)
    proceedings, weights = Proceedings(court, chance), Proceedings.WEIGHTS
    screens = [
        Screen(court, new_page(size=LAPTOP), "counsel"),
        Screen(court, new_page(size=PHONE), "public"),
    ]
    for number, step in enumerate(chance.choices(list(weights), list(weights.values()), k=200)):
        screen = chance.choice(screens)
        print(number, step.__name__, screen.page.viewport_size)
        screen.page.mouse.move(chance.randrange(380), chance.randrange(150, 650))
        step(proceedings, screen)
        if screen.is_following:
            screen.expect_the_newest()
        else:
            expect_state(screen.page, "looking-back")
            expect(line_with(screen.page, "閣下").first).to_be_attached()
    for screen in screens:
        screen.key("End")
        screen.expect_the_newest()
        assert screen.page.evaluate("liveFrames") > 100
