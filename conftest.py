"""Every test process, and the tests that --judge collects, share one cache that lasts for the run."""

import os
import tempfile


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        cache = tempfile.TemporaryDirectory(prefix="judge-test-cache-")
        config.add_cleanup(cache.cleanup)
        os.environ["JUDGE_CACHE"] = cache.name
