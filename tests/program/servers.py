"""Servers on loopback for the tests and benchmarks of remote sources, each behind a relay that can delay,
count and cut what passes. As a program it serves the folder FOLDER/home, prints its ports as JSON, and then
answers one command for each line of its input."""

import argparse
import asyncio
import getpass
import http.server
import json
import os
import re
import socket
import ssl
import subprocess
import sys
import threading
import time
import urllib.parse
import urllib.request
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

ACCESS_KEY, SECRET_KEY = "TESTACCESSKEY", "test-secret-key"


def quietly(*words):
    subprocess.run(list(map(str, words)), check=True, capture_output=True)


class Relays:
    """`state` is "open", "cut" (connections are dropped) or "frozen" (nothing passes)."""

    def __init__(self, round_trip):
        self.delay, self.state = round_trip / 2, "open"
        self.counts, self.writers = Counter(), set()
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()

    def add(self, connect):
        async def serve(reader, writer):
            self.counts["connections"] += 1
            if self.state == "cut":
                return writer.transport.abort()
            far_reader, far_writer = await asyncio.open_connection(sock=connect())
            self.writers |= {writer, far_writer}
            await asyncio.gather(self.carry(reader, far_writer, "up"), self.carry(far_reader, writer, "down"))

        start = asyncio.start_server(serve, "127.0.0.1", 0, backlog=256)
        return asyncio.run_coroutine_threadsafe(start, self.loop).result().sockets[0].getsockname()[1]

    async def carry(self, reader, writer, direction):
        queue = asyncio.Queue(256)

        async def take():
            with suppress(OSError):
                while data := await reader.read(1 << 16):
                    await queue.put((time.monotonic() + self.delay, data))
            await queue.put((time.monotonic() + self.delay, b""))

        taking = asyncio.create_task(take())
        with suppress(OSError):
            while True:
                due, data = await queue.get()
                while time.monotonic() < due or self.state == "frozen":
                    await asyncio.sleep(max(due - time.monotonic(), 0.05 * (self.state == "frozen")))
                if not data:
                    break
                self.counts[direction] += len(data)
                writer.write(data)
                await writer.drain()
        taking.cancel()
        writer.close()
        self.writers.discard(writer)

    def set(self, state):
        self.state = state
        for writer in list(self.writers) if state == "cut" else []:
            self.loop.call_soon_threadsafe(writer.transport.abort)


def start_ssh(folder, relays):
    """The real sshd, run for each connection as inetd would. `cluster` is known, with an unlocked key."""
    for key, phrase in ("host", ""), ("user", ""), ("locked", "open sesame"):
        quietly("ssh-keygen", "-t", "ed25519", "-a", 1, "-N", phrase, "-f", folder / key)
    (folder / "authorized").write_text("".join((folder / f"{key}.pub").read_text()
                                               for key in ("user", "locked")))
    (folder / "sshd_config").write_text(
        f"HostKey {folder}/host\nAuthorizedKeysFile {folder}/authorized\nStrictModes no\nUsePAM no\n"
        "PasswordAuthentication no\nKbdInteractiveAuthentication no\n"
        f"Subsystem sftp internal-sftp\nForceCommand internal-sftp -d {folder}/home\n")
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)

    def connect():
        ours, theirs = socket.socketpair()
        with theirs:
            subprocess.Popen(["/usr/sbin/sshd", "-i", "-f", folder / "sshd_config", "-E",
                              folder / "sshd.log"],
                             stdin=theirs, stdout=theirs, stderr=subprocess.DEVNULL)
        return ours

    port = relays.add(connect)
    (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
    (folder / ".ssh").mkdir()
    (folder / ".ssh/config").write_text(f"""
Host stranger
    UserKnownHostsFile {folder}/unknown
    StrictHostKeyChecking yes
Host locked
    IdentityFile {folder}/locked
Host cluster stranger 127.0.0.1
    IdentityFile {folder}/user
Host cluster stranger locked
    Port {port}
Host *
    HostName 127.0.0.1
    User {getpass.getuser()}
    UserKnownHostsFile {folder}/known
    IdentitiesOnly yes
    IdentityAgent none
""")
    return port


class Files(http.server.BaseHTTPRequestHandler):
    """`/MANNER/path`, where the manner says how the server behaves."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", length=None, **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body) if length is None else length, **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        url = urllib.parse.urlsplit(self.path)
        manner, _, name = urllib.parse.unquote(url.path)[1:].partition("/")
        seen = self.server.seen
        seen.append({"server": self.server.name, "path": self.path, "headers": str(self.headers)})
        path = self.server.home / name
        if manner == "moved":
            return self.answer(307, Location=f"{self.server.elsewhere}/plain/{urllib.parse.quote(name)}")
        if manner == "signed" and url.query != "Signature=a%2Fsecret&Expires=9":
            return self.answer(403)
        if manner == "busy" and sum(request["path"] == self.path for request in seen) <= 2:
            return self.answer(503)
        if not path.is_file():
            return self.answer(404)

        size, tag = path.stat().st_size, f'"{path.stat().st_mtime_ns}"'
        first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
        with path.open("rb") as file:
            if manner == "whole":
                self.close_connection = size > 1 << 20
                return self.answer(200, file.read(1 << 20), size, ETag=tag)
            if first >= size:
                return self.answer(416, Content_Range=f"bytes */{size}")
            first = max(0, first - (manner == "shifted"))
            file.seek(first)
            body = file.read(min(last + 1 - first, 5000 if manner == "stingy" else size))
        self.answer(206, body, ETag=tag, Content_Range=f"bytes {first}-{first + len(body) - 1}/{size}")


def start_web(folder, relays, seen):
    quietly("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
            "-subj",
            "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", folder / "key.pem", "-out",
            folder / "certificate.pem")
    ports = {}
    for name in "other", "http", "https":
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Files)
        server.socket.listen(256)
        server.name, server.home, server.seen = name, folder / "home", seen
        server.elsewhere = f"http://127.0.0.1:{ports.get('other')}"
        server.handle_error = lambda *_: None
        if name == "https":
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(folder / "certificate.pem", folder / "key.pem")
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        ports[name] = relays.add(lambda address=server.server_address: socket.create_connection(address))
    return ports


class Seaweed:
    """A real S3 server that checks signatures. `upload` copies the home folder into the bucket `runs`."""

    def __init__(self, program, folder, relays, cleanup):
        with ExitStack() as held:
            ports = [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
                     for _ in range(8)]
        names = [f"-{part}.port{kind}" for part in ("master", "volume", "filer", "s3")
                 for kind in ("", ".grpc")]
        keys = [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}]
        (folder / "s3.json").write_text(
            json.dumps({"identities": [{"name": "reader", "credentials": keys,
                                        "actions": ["Read", "List"]}]}))
        (folder / "weed").mkdir()
        process = subprocess.Popen(
            [program, "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
             "-s3",
             "-s3.port.iceberg=0", "-master.raftHashicorp", "-volume.minFreeSpace=0",
             "-master.volumeSizeLimitMB=512",
             f"-s3.config={folder}/s3.json", *(f"{name}={port}" for name, port in zip(names, ports))],
            cwd=folder / "weed", stdout=subprocess.DEVNULL, stderr=(folder / "weed.log").open("w"))
        cleanup.callback(process.kill)
        self.home, self.filer, self.sent = folder / "home", ports[4], {}
        deadline = time.monotonic() + 90
        while not self.answers(ports[6]):
            if time.monotonic() > deadline or process.poll() is not None:
                raise SystemExit((folder / "weed.log").read_text()[-2000:])
            time.sleep(0.2)
        self.port = relays.add(lambda: socket.create_connection(("127.0.0.1", ports[6])))

    @staticmethod
    def answers(port):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def upload(self):
        for path in self.home.rglob("*"):
            if path.is_file() and self.sent.get(path) != path.stat().st_mtime_ns:
                self.sent[path] = path.stat().st_mtime_ns
                name = urllib.parse.quote(str(path.relative_to(self.home)))
                request = urllib.request.Request(f"http://127.0.0.1:{self.filer}/buckets/runs/{name}",
                                                 path.read_bytes(),
                                                 {"Content-Type": "application/octet-stream"}, method="PUT")
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()


class Servers(ExitStack):
    def __init__(self, folder, round_trip=0.0, weed=None):
        super().__init__()
        (folder / "home").mkdir(exist_ok=True)
        self.relays, self.seen = Relays(round_trip), []
        self.ports = {"ssh": start_ssh(folder, self.relays), **start_web(folder, self.relays, self.seen)}
        self.s3 = Seaweed(weed, folder, self.relays, self) if weed else None
        if self.s3:
            self.ports["s3"] = self.s3.port


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--round-trip", type=float, default=0, help="in seconds")
    parser.add_argument("--weed", help="SeaweedFS's program")
    options = parser.parse_args()
    with Servers(options.folder, options.round_trip, options.weed) as servers:
        print(json.dumps(servers.ports), flush=True)
        for command in map(str.strip, sys.stdin):
            if command == "upload":
                servers.s3.upload()
            elif command != "report":
                servers.relays.set(command)
            print(json.dumps({**servers.relays.counts, "requests": servers.seen}), flush=True)


if __name__ == "__main__":
    main()
