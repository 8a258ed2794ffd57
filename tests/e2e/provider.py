"""An OpenAI-compatible model that all replicas share, so that a test can hold a run wherever it executes."""

import contextlib
import json
import re
import threading
import uuid
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Provider(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Completion)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.scripts, self.gates = {}, {}
        # For each prompt, the API key of each call.
        self.callers = defaultdict(list)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def script(self, *replies):
        """Returns the prompt that plays these replies. A reply is a text, where `⏸` waits for `release`, or a call."""
        prompt = f"play-{uuid.uuid4().hex[:8]}"
        self.scripts[prompt], self.gates[prompt] = replies, threading.Semaphore(0)
        return prompt

    def release(self, prompt):
        self.gates[prompt].release()

    def stop(self):
        self.shutdown()
        self.server_close()


class Completion(BaseHTTPRequestHandler):
    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
        asked = max(at for at, message in enumerate(messages) if message["role"] == "user")
        prompt = re.search(r"play-\w+", str(messages[asked]["content"]))[0]
        reply = self.server.scripts[prompt][sum(message["role"] == "assistant" for message in messages[asked:])]
        self.server.callers[prompt].append(self.headers["authorization"].removeprefix("Bearer "))
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        # A run that is stopped or killed hangs up.
        with contextlib.suppress(ConnectionError):
            if isinstance(reply, str):
                self.say(reply, self.server.gates[prompt])
            else:
                function = {"name": reply[0], "arguments": json.dumps(reply[1])}
                call = {"index": 0, "id": uuid.uuid4().hex, "type": "function", "function": function}
                self.send_delta(tool_calls=[call])
            self.wfile.write(b"data: [DONE]\n\n")

    def say(self, text, gate):
        for word in re.findall(r"\S+\s*", text):
            if "⏸" in word:
                gate.acquire()
            else:
                self.send_delta(content=word)

    def send_delta(self, **delta):
        self.wfile.write(f"data: {json.dumps({'id': '1', 'choices': [{'index': 0, 'delta': delta}]})}\n\n".encode())

    def log_message(self, *_):
        pass
