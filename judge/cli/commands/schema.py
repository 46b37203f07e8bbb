from argparse import Namespace

from judge.authoring.new import schema_text


def main(arguments: Namespace) -> int:
    print(schema_text(), end="")
    return 0
