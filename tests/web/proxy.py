"""A bad network, between a browser and a server that the test has started."""

import socket
import threading
import time
from contextlib import suppress


class Proxy:
    """Set `delay` or `loses`, or call `hang`, `cut` or `mend`, at any time."""

    def __init__(self, table):
        self.table, self.listener = table, socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.requests = []  # the first line of each
        self.delay = 0  # seconds, before each request is passed on
        self.loses = None  # requests that start so arrive, but their replies don't
        self._flowing, self._is_cut, self._sockets = threading.Event(), False, []
        self._flowing.set()
        threading.Thread(target=self._accept, daemon=True).start()

    def link_of(self, who):
        return self.table.link_of(who).replace(self.table.address, self.address)

    def hang(self):
        """Connections stay open, and nothing passes."""
        self._flowing.clear()

    def cut(self):
        self._is_cut = True
        _close(*self._sockets)

    def mend(self):
        self.delay, self.loses, self._is_cut = 0, None, False
        self._flowing.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self.listener.accept()
                if self._is_cut:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self.table.port))
                self._sockets += [near, far]
                lost = threading.Event()
                for way in (self._forward, self._answer):
                    threading.Thread(target=way, args=(near, far, lost), daemon=True).start()

    def _forward(self, near, far, lost):
        with suppress(OSError):
            while data := near.recv(2**16):
                if data.startswith((b"GET ", b"POST ")):
                    self.requests.append(line := data.partition(b"\r")[0].decode())
                    if self.loses is not None and line.startswith(self.loses):
                        lost.set()
                    time.sleep(self.delay)
                self._flowing.wait()
                far.sendall(data)
        _close(near, far)

    def _answer(self, near, far, lost):
        with suppress(OSError):
            while (data := far.recv(2**16)) and not lost.is_set():
                self._flowing.wait()
                near.sendall(data)
        _close(near, far)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut()
        self._flowing.set()
        _close(self.listener)


def _close(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()
