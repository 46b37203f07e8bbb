import contextlib
import gc
import sys
from argparse import Namespace

from judge.cli.cluster import cluster_from
from judge.cli.shared import options_from, print_json
from judge.live.files import Serving
from judge.live.start import live_contests
from judge.reports.terminal.progress import ProgressDisplay, warn
from judge.reports.terminal.serving import show_logins, show_site
from judge.reports.terminal.style import console
from judge.server.app import application
from judge.server.host import Host
from judge.server.web_server import Network, WebServer

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main(arguments: Namespace) -> int:
    network = Network(arguments.host, arguments.port, arguments.https_cert, arguments.https_key, arguments.proxy)
    serving = Serving(
        contests=tuple(arguments.contests),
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
            contests = stack.enter_context(live_contests(serving, options_from(arguments), progress))
        if not (server.is_local or network.https_cert or network.proxy):
            warn(
                "without --https-cert, others on the network can read passwords and sources; "
                "see docs/contests/serving.md"
            )
        host, is_local = Host(contests, warn), server.is_local and not network.proxy
        # A full collection goes through the whole record and every connection, and holds up all requests meanwhile.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        server.serve(
            application(host), lambda: _announce(host, server.url, is_local, arguments.json), host.streams.close
        )
    print(f"Stopped. Everything is kept in {contests[0].db}; the same command goes on from here.", file=sys.stderr)
    return 0


def _announce(host: Host, url: str, is_local: bool, as_json: bool) -> None:
    sites = list(host.sites.values())
    made = list(
        {(each.account.username, each.password): each for site in sites for each in site.live.logins.made()}.values()
    )
    if as_json:
        logins = [
            {"username": account.username, "password": password, "type": account.type} for account, password in made
        ]
        contests = [{"id": site.id, "url": f"{url[:-1]}{site.root}/"} for site in sites]
        print_json({"url": url, "db": str(sites[0].live.db), "contests": contests, "logins": logins})
    else:
        for site in sites:
            board = site.live.scoreboard(public=False)
            show_site(console(), board, f"{url[:-1]}{site.root}/", site.live.logins.made())
        new = [each for site in sites for each in site.live.logins.made_now()]
        show_logins(console(), made, new, url if len(sites) > 1 else None, is_local)
    sys.stdout.flush()
