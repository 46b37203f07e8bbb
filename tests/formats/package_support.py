"""Judges a program on a package that a test has loaded."""

import judge


def options(w):
    return judge.Options(cache=w.env["JUDGE_CACHE"], jobs=1)


def run(w, package, code, name="a.py"):
    return judge.run(package, w.write(name, code), options(w)).results[0]


def wrong_on(number, printed="'no'"):
    return f"n = int(input().split()[0])\nprint({printed} if n == {number} else n)\n"
