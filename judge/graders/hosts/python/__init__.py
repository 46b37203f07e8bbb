"""What runs Python's unit tests inside the sandbox, where this package is called `_judge`.

The tests run in one process (runner.py) and the submission in another (submission.py). link.py joins the two.
"""
