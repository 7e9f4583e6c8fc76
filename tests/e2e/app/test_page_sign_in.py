"""What a browser gives away to other programs on 127.0.0.1 lets none of them in."""

import contextlib
import http.client
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from PIL import Image
from playwright.sync_api import expect

from harness.browser import BACKEND_AWAY
from harness.waiting import wait_for

SIGNED_OUT = "Open the address that thenq url prints."


@contextlib.contextmanager
def other_server(port=0, answer=b"{}"):
    """Yields its address, and a list of all that it is sent."""
    heard = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            heard.append({"path": self.path, "body": body.decode(), **self.headers})
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(answer)

        do_POST = do_PUT = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", heard
        finally:
            server.shutdown()


def replayed(world, heard):
    """The statuses that thenq gives to the same headers, and to each word of them as a token."""
    host, statuses = urlsplit(world.url).netloc, set()
    tries = [{name: each[name] for name in ("Cookie", "Authorization") if name in each} for each in heard]
    tries += [{"Authorization": f"Bearer {word}"} for word in set(re.findall(r"[\w-]{16,}", json.dumps(heard)))]
    for headers in tries:
        for method, path, body in (("GET", "/api/state", None), ("POST", "/api/notes", '{"text": "replayed"}')):
            with contextlib.closing(http.client.HTTPConnection(host, timeout=30)) as connection:
                connection.request(method, path, body, headers | {"Origin": f"http://{host}"})
                statuses.add(connection.getresponse().status)
    return statuses


def expect_working(page, note):
    expect(page.locator("[data-note]").filter(has_text=note)).to_be_visible()
    wait_for(lambda: page.locator("img.thumbnail").evaluate("(image) => image.naturalWidth"))


def test_another_port_learns_nothing_that_lets_it_in(window):
    page, world = window.page, window.world
    with other_server() as (address, heard):
        for mode in ("", "#quick"):
            page.goto(world.url + mode)
            expect(window.box).to_be_visible()
            page.evaluate("(address) => { location.href = address }", address)
            page.wait_for_url(address)
    assert any("Cookie" in each for each in heard)
    assert replayed(world, heard) == {401}


def test_a_reload_and_a_second_tab_stay_signed_in(window):
    page, world = window.page, window.world
    Image.new("RGB", (60, 40), "teal").save(world.home / "a.png")
    window.add("first")
    world.thenq("add", "--target", "ideabox", f"pictured\n{world.home / 'a.png'}")
    second, stray = window.context.new_page(), window.context.new_page()
    # A link with a wrong token, which any site can make, signs nobody out.
    stray.goto(world.url + "x")
    expect(stray.get_by_text(SIGNED_OUT)).to_be_visible()
    page.reload()
    second.goto(page.url)
    for each in (page, second):
        assert "token" not in each.url
        expect_working(each, "pictured")


def test_a_page_that_is_not_signed_in_says_what_to_do(window):
    page = window.page
    window.allow_errors("status of 401")
    for forget in (lambda: page.evaluate("localStorage.clear()"), window.context.clear_cookies):
        forget()
        page.reload()
        expect(page.get_by_text(SIGNED_OUT)).to_be_visible()
        expect(window.box).to_have_count(0)
        assert window.accessibility_faults() == []
    page.goto(window.world.url)
    expect(window.box).to_be_visible()


def test_a_program_that_takes_the_port_meanwhile_is_told_nothing(window):
    page, world = window.page, window.world
    url = world.url
    window.allow_errors(BACKEND_AWAY)
    with page.expect_response("**/hello?*") as greeting:
        page.reload()
    recorded = greeting.value.body()
    agent = world.stand_in()
    agent.wait_state("idle")
    window.show(agent)
    window.box.focus()
    world.kill_backend()
    expect(page.get_by_text("Not connected to thenq")).to_be_visible()
    with other_server(urlsplit(url).port, recorded) as (_, heard):
        page.keyboard.type("private words\n")
        expect(page.get_by_text("Your text is still here.")).to_be_visible()
        # The workspace's code is not loaded yet.
        window.press("Control+Shift+Backslash")
        expect(window.box).to_have_count(0)
        so_far = len(heard)
        wait_for(lambda: len(heard) >= so_far + 2)
    assert {urlsplit(each["path"]).path for each in heard} == {"/hello"}

    world.serve()
    assert world.url == url
    assert replayed(world, heard) == {401}
    expect(page.locator(".terminal-view").first).to_be_visible()
    window.button("Workspace").click()
    window.box.press("Enter")
    expect(window.queue).to_have_text(["private words"])


def test_what_the_page_sent_to_one_run_does_not_open_the_next(window):
    world = window.world
    window.allow_errors(BACKEND_AWAY)
    with window.page.expect_request("**/api/notes") as sent:
        window.add("before")
    headers = {name.title(): value for name, value in sent.value.all_headers().items()}
    assert 200 in replayed(world, [headers])
    world.kill_backend()
    world.serve()
    assert replayed(world, [headers]) == {401}
