"""The cluster that the flags of `grade` and `serve` name."""

import warnings
from argparse import Namespace

from judge.engine.cluster.address import Cluster
from judge.errors import UsageError


def cluster_from(arguments: Namespace) -> Cluster | None:
    safety = arguments.insecure, arguments.tls_ca_file, arguments.tls_cert, arguments.tls_key
    if arguments.cluster is None:
        if any(safety):
            raise UsageError("--insecure and the --tls flags go with --cluster")
        return None
    # Dask logs every lost worker and every difference of versions; the judge has its own warnings for those.
    import logging

    logging.disable(logging.CRITICAL)
    warnings.simplefilter("ignore")
    return Cluster(arguments.cluster, *safety)
