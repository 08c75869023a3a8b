"""A stand-in for a language model, which codes the hotel's answers by keywords, and its server."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

WORDS = {"Food": "breakfast|coffee", "Room": "bed|bath|shower|room", "Cost": "expensive|price"}
DRAFTS = {"Food": ["Breakfast"], "Room": ["Beds", "Bathrooms"], "Cost": []}


def listed(prompt, heading):
    """Return the numbered JSON strings under a heading of a prompt."""
    block = prompt.partition(heading)[2].partition("\n\n")[0]
    return {
        int(n): json.loads(text)
        for n, text in re.findall(r'(?m)^(\d+)\. ("(?:[^"\\]|\\.)*")', block)
    }


def reply(prompt):
    if "Drafts, with" in prompt:
        ids = {name: id for id, name in listed(prompt, "Drafts, with").items()}
        themes = [
            {"name": name, "description": f"About {name}.", "net": "Stay" * (name != "Cost")}
            | {"drafts": [ids[draft] for draft in drafts if draft in ids]}
            for name, drafts in DRAFTS.items()
        ]
        return json.dumps({"themes": themes})
    themes, answers = listed(prompt, "Themes:\n"), listed(prompt, "Answers:\n")
    return json.dumps(
        {
            number: [
                n for n, name in themes.items() if re.search(WORDS.get(name, name), text, re.I)
            ]
            for number, text in answers.items()
        }
    )


class Recorder:
    """A function for `llm=` that keeps its prompts."""

    def __init__(self, function=reply):
        self.function, self.prompts = function, []

    def __call__(self, prompt):
        self.prompts.append(prompt)
        return self.function(prompt)


def completion(content, finish_reason="stop", tokens=50, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": tokens}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt, requests = body["messages"][0]["content"], self.server.requests
        requests.append(
            {"path": self.path, "headers": dict(self.headers), "prompt": prompt, **body}
        )
        status, content, *headers = self.server.fault(requests[-1], len(requests)) or completion(
            reply(prompt)
        )
        if status:
            self.send_response(status)
            for name, value in (headers[0] if headers else {}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(
                (content if isinstance(content, str) else json.dumps(content)).encode()
            )

    def log_message(self, *_):
        pass


@contextmanager
def chat_server(fault=lambda request, number: None):
    """Serve on loopback. `fault` may return a status, a body and headers; status 0 hangs up."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.fault, server.requests = fault, []
        server.address = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
