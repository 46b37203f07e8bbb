"""Schedules jobs on this machine's workers or on a cluster, and reuses results. Nothing here decides a verdict."""
