"""A bounded load on the scoring service, on loopback: 32 clients, one essay a request."""

import http.client
import json
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from benchmarks.speed.workbench import served

CLIENTS = 32


def load_test(model, texts, environment):
    """Seconds to mark all the texts, and the number of requests that failed."""
    token = secrets.token_urlsafe(24)
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with served("--model", model, environment=environment | {"ANCHORMARK_TOKEN": token}) as link:
        port = urlsplit(link).port

        def client(number):
            connection, failed = http.client.HTTPConnection("127.0.0.1", port, timeout=120), 0
            for text in texts[number::CLIENTS]:
                body = json.dumps({"essays": [{"text": text}]})
                connection.request("POST", "/v1/score", body, headers)
                reply = connection.getresponse()
                failed += reply.status != 200 or b'"estimate"' not in reply.read()
            return failed

        started = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as clients:
            failed = sum(clients.map(client, range(CLIENTS)))
        return time.perf_counter() - started, failed
