"""What runs inside the sandbox, around a problem's Python code. It must work on Python 3.8."""
