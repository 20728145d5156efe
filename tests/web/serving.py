"""A real `laden serve`, for the tests, the benchmark and the screenshots."""

import os
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import httpx


def chromium():
    """The system's Chromium, or the browser that LADEN_CHROMIUM names."""
    names = ["chromium", "chromium-browser", "google-chrome", "chrome"]
    return os.environ.get("LADEN_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


class Served:
    """`link` is the GM's, and `gm` an API client with its key. `within` is a command prefix."""

    def __init__(self, path, *options, port=0, within=()):
        self.within = within
        self.path, self.options, self.errors = path, options, path.with_suffix(".errors")
        self.start(port)

    def start(self, port):
        words = ["-m", "laden", "serve", self.path, "--port", str(port), "--no-browser"]
        with self.errors.open("a") as errors:
            self.process = subprocess.Popen(
                [*self.within, sys.executable, *words, *self.options],
                stdout=subprocess.PIPE,
                stderr=errors,
                encoding="utf-8",
                env={**os.environ, "PYTHONIOENCODING": "utf-8"},
            )
        self.link = self.process.stdout.readline().strip()
        assert self.link, self.errors.read_text("utf-8")
        if "--public-url" in self.options:
            self.public_link, self.link = self.link, self.process.stdout.readline().split()[-1]
        self.port, self.address = urlsplit(self.link).port, self.link.partition("/join")[0]
        self.gm = self.client(self.link)

    def client(self, link=None):
        headers = {"authorization": f"Bearer {key_of(link)}"} if link else {}
        # The address is plain http on this machine, so there is no proxy or certificate.
        return httpx.Client(
            base_url=self.address, headers=headers, timeout=60, trust_env=False, verify=False
        )

    def link_of(self, who):
        return next(x["url"] for x in self.gm.get("/api/links").json() if x["who"] == who)

    def apply(self, **operation):
        answer = self.gm.post("/api/operations", json={"operation": operation})
        assert answer.status_code == 200, answer.text
        return answer.json()

    def items(self, who):
        """A holder's top-level items by name."""
        party = self.gm.get("/api/party").json()
        holder = next(h for h in party["characters"] + party["stashes"] if h["name"] == who)
        return {item["name"]: item for item in holder["items"]}

    def stop(self):
        """End the server, and give what else it printed."""
        self.gm.close()
        self.process.terminate()
        return self.process.communicate(timeout=20)[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.stop()


def key_of(link):
    return link.partition("key=")[2]
