"""Drives headless Chromium through its DevTools pipe: opens local files, clicks, and presses keys."""
import itertools
import json
import os
import shutil
import subprocess
from pathlib import Path

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--hide-scrollbars", "--remote-debugging-pipe"]
KEY_CODES = {"Tab": 9, "Enter": 13, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
             "Home": 36, "End": 35, "c": 67}
WIDE, NARROW = 1300, 390


class Browser:
    def __init__(self, profile):
        chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        assert chromium, "chromium is not on PATH; CHROMIUM can name another"
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        # Chromium reads commands from descriptor 3 and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", chromium, *FLAGS, *as_root,
                   f"--user-data-dir={profile}", "about:blank"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.DEVNULL, bufsize=0)
        self.pending, self.events, self.session = b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        self.process.stdin.close()
        self.process.wait()

    def receive(self):
        while b"\0" not in self.pending:
            chunk = self.process.stdout.read(1 << 16)
            assert chunk, "Chromium has ended"
            self.pending += chunk
        message, _, self.pending = self.pending.partition(b"\0")
        return json.loads(message)

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while "id" not in (message := self.receive()):
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path, scripts=True, scheme="light", width=WIDE):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=844, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.events = []
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.events.append(self.receive())
        assert self.seen("Runtime.exceptionThrown") == self.seen("Log.entryAdded") == []
        assert len(self.seen("Network.requestWillBeSent")) == 1

    def views(self, path):
        """Opens the page at both widths, in light and dark, and checks that it can be read."""
        for width, scheme in itertools.product((WIDE, NARROW), ("light", "dark")):
            self.open(path, scheme=scheme, width=width)
            assert self.illegible() == [], (width, scheme)
            yield self

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        """The text of each visible element that matches."""
        return self.evaluate(f"""[...document.querySelectorAll({json.dumps(selector)})]
            .filter(element => element.checkVisibility() && element.getClientRects().length)
            .map(element => element.innerText ?? element.textContent)""")

    def in_view(self, selector):
        """The text of each element that matches, if its middle is on the screen and nothing covers it."""
        return self.evaluate(f"""[...document.querySelectorAll({json.dumps(selector)})].filter(element => {{
            const box = element.getBoundingClientRect();
            return element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
        }}).map(element => element.getAttribute("aria-label") ?? element.textContent)""")

    def illegible(self):
        """What a reader couldn't read, in words."""
        return self.evaluate(Path(__file__).with_name("illegible.js").read_text())

    def click(self, selector):
        x, y = self.evaluate(f"""(element => {{
            element.scrollIntoView({{block: "center"}});
            const box = element.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }})(document.querySelector({json.dumps(selector)}))""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, key):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, code=key, windowsVirtualKeyCode=KEY_CODES[key])
