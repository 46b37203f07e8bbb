import contextlib
import sys
from argparse import Namespace

from judge.cli.cluster import cluster_from
from judge.cli.shared import options_from, print_json
from judge.live.files import Serving
from judge.live.service import LiveContest
from judge.reports.terminal.progress import ProgressDisplay, warn
from judge.reports.terminal.serving import show_site
from judge.reports.terminal.style import console
from judge.server.app import application
from judge.server.site import Site
from judge.server.web_server import Network, WebServer


def main(arguments: Namespace) -> int:
    network = Network(arguments.host, arguments.port, arguments.https_cert, arguments.https_key, arguments.proxy)
    serving = Serving(
        contest=arguments.contest,
        db=arguments.db,
        roster=arguments.roster,
        roster_columns=arguments.roster_columns,
        encoding=arguments.encoding,
        cluster=cluster_from(arguments),
        private=tuple(filter(None, (network.https_cert, network.https_key))),
    )
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(contextlib.closing(WebServer(network)))
        with ProgressDisplay() as progress:
            live = stack.enter_context(LiveContest(serving, options_from(arguments), progress))
        if not (server.is_local or network.https_cert or network.proxy):
            warn(
                "without --https-cert, others on the network can read passwords and sources; "
                "see docs/contests/serving.md"
            )
        site, is_local = Site(live, warn), server.is_local and not network.proxy
        server.serve(
            application(site), lambda: _announce(live, server.url, is_local, arguments.json), site.streams.close
        )
    print(f"Stopped. Everything is kept in {live.db}; the same command goes on from here.", file=sys.stderr)
    return 0


def _announce(live: LiveContest, url: str, is_local: bool, as_json: bool) -> None:
    if as_json:
        logins = [
            {"username": account.username, "password": password, "type": account.type}
            for account, password in live.logins.made()
        ]
        print_json({"url": url, "db": str(live.db), "logins": logins})
    else:
        show_site(console(), live.scoreboard(public=False), url, is_local, live.logins.made(), live.logins.made_now())
    sys.stdout.flush()
