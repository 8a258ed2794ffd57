"""A proxy on loopback that goes wrong in the ways that real ones do."""

import contextlib
import re
import socket
import threading
from dataclasses import dataclass, field

REQUEST_LINE = re.compile(rb"(GET|POST|PATCH|DELETE) \S+(?= HTTP/1.1\r\n)")


@dataclass
class Fault:
    """What happens to the requests whose method and path match `pattern`."""

    pattern: str
    how: str
    times: float
    status: int
    headers: str
    hits: int = 0
    released: threading.Event = field(default_factory=threading.Event)

    def release(self):
        self.times = 0
        self.released.set()

    def reply(self):
        head = f"HTTP/1.1 {self.status} Proxy\r\naccess-control-allow-origin: *\r\naccess-control-expose-headers: *\r\n"
        return f"{head}{self.headers}connection: close\r\ncontent-length: 0\r\n\r\n".encode()


class Proxy:
    """Passes connections on to the port `target`."""

    # The server never hears of the request; or it does, and the browser gets a status, nothing, or has to wait.
    WAYS = ("refuse", "replace reply", "drop reply", "hold request", "hold reply")

    def __init__(self, target=None):
        self.target, self.open, self.faults, self.refusing = target, [], [], False
        self.streaming, self.silenced, self.stopped = [], [], threading.Event()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://localhost:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def spoil(self, pattern, how, times=1, status=503, headers=""):
        assert how in self.WAYS
        self.faults.append(Fault(pattern, how, times, status, headers))
        return self.faults[-1]

    def cut(self):
        """Also refuses new connections, until `mend`."""
        self.refusing = True
        while self.open:
            close(self.open.pop())

    def go_silent(self):
        """The streams stay open and pass nothing on, as after a laptop's sleep."""
        self.silenced += self.streaming

    def mend(self):
        self.refusing = False
        while self.faults:
            self.faults.pop().release()

    def stop(self):
        self.mend()
        self.cut()
        self.stopped.set()
        self.listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self.listener.accept()
                threading.Thread(target=self._connect, args=[near], daemon=True).start()

    def _connect(self, near):
        with contextlib.suppress(OSError), near, socket.create_connection(("127.0.0.1", self.target)) as far:
            if self.refusing:
                return
            self.open += [near, far]
            due = []
            requests = threading.Thread(target=self._pass_requests, args=[near, far, due], daemon=True)
            requests.start()
            self._pass_replies(far, near, due)
            for connection in (near, far):
                with contextlib.suppress(ValueError):
                    self.open.remove(connection)
            close(near)

    def _fault_for(self, data):
        line = REQUEST_LINE.match(data)
        for fault in list(self.faults):
            if line and fault.hits < fault.times and re.search(fault.pattern, line[0].decode()):
                fault.hits += 1
                return fault
        return None

    def _pass_requests(self, near, far, due):
        with contextlib.suppress(OSError):
            while data := near.recv(65536):
                fault = self._fault_for(data)
                if fault and fault.how == "refuse":
                    near.sendall(fault.reply())
                    while near.recv(65536):
                        pass
                    break
                if fault and fault.how == "hold request":
                    fault.released.wait()
                elif fault:
                    due.append(fault)
                far.sendall(data)
        with contextlib.suppress(OSError):
            far.shutdown(socket.SHUT_WR)

    def _pass_replies(self, far, near, due):
        with contextlib.suppress(OSError):
            while data := far.recv(65536):
                fault = due.pop() if due else None
                if fault and fault.how == "hold reply":
                    fault.released.wait()
                elif fault:
                    near.sendall(fault.reply() if fault.how == "replace reply" else b"")
                    return
                if b"text/event-stream" in data:
                    self.streaming.append(near)
                if near not in self.silenced:
                    near.sendall(data)
        if near in self.silenced:
            self.stopped.wait()


def close(connection):
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
