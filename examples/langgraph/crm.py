"""A stand-in CRM on 127.0.0.1:8081 that prints each task it is given."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count

numbers = count(1)


class Tasks(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        task = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        number = next(numbers)
        print(f"CRM: task {number}: {task['subject']}", flush=True)
        self.send_response_only(201)
        self.end_headers()
        self.wfile.write(json.dumps({"id": number}).encode())


if __name__ == "__main__":
    HTTPServer(("127.0.0.1", 8081), Tasks).serve_forever()
