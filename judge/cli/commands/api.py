import contextlib
import os
import sys
from argparse import Namespace
from pathlib import Path

from judge.cli.cluster import cluster_from
from judge.cli.shared import options_from, print_json
from judge.embedding.service import Judge
from judge.engine.containment import require_guards
from judge.errors import UsageError
from judge.model.events import Event, Notice
from judge.record.database import files_of
from judge.reports.terminal.progress import warn
from judge.server.judge0.routes import application
from judge.server.judge0.service import Service
from judge.server.judge0.tickets import Tickets
from judge.server.web_server import Network, WebServer

_SHORTEST_TOKEN = 16


def main(arguments: Namespace) -> int:
    network = Network(arguments.host, arguments.port, arguments.https_cert, arguments.https_key)
    token, options, db = os.environ.get("JUDGE_API_TOKEN"), options_from(arguments), Path(arguments.db)
    if token is not None and not (len(token) >= _SHORTEST_TOKEN and token.isascii() and token.isprintable()):
        raise UsageError(
            f"JUDGE_API_TOKEN: needs {_SHORTEST_TOKEN} ASCII characters or more; unset it to have one made"
        )
    private: list[str | Path] = [db, *files_of(db), *filter(None, (network.https_cert, network.https_key))]
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(contextlib.closing(WebServer(network)))
        tickets = stack.enter_context(contextlib.closing(Tickets(db)))
        judge = stack.enter_context(contextlib.closing(Judge(options, cluster_from(arguments), _tell, private)))
        require_guards("serve", options.sandbox, judge.containment)
        if not (server.is_local or network.https_cert):
            warn("without --https-cert, others on the network can read the token and the sources")
        made = None if token else tickets.access_token()
        app = application(Service(judge, tickets, warn), token or made or "")
        server.serve(app, lambda: _announce(server.url, made, arguments.json))
    print(f"Stopped. What is unfinished is kept in {db}; the same command goes on from here.", file=sys.stderr)
    return 0


def _tell(event: Event) -> None:
    if isinstance(event, Notice):
        warn(event.message)


def _announce(url: str, made: str | None, as_json: bool) -> None:
    if as_json:
        print_json({"url": url, "token": made})
    else:
        print(f"Listening on {url}\nSend the header X-Auth-Token: {made or 'with the value of JUDGE_API_TOKEN'}")
    sys.stdout.flush()
