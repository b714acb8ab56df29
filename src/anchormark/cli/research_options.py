"""The options that an everyday run has no use for. They come last in a command's help."""

from argparse import ArgumentParser

from anchormark.methods.registry import METHODS


def add_research_options(parser: ArgumentParser, method: bool = True, ray: bool = False) -> None:
    group = parser.add_argument_group("research and large jobs")
    if method:
        group.add_argument("--method", choices=METHODS, help="default: referee")
    group.add_argument(
        "--option", action="append", metavar="NAME=VALUE", help="a setting of the chosen method"
    )
    group.add_argument("--seed", type=int, help="for the methods that train a network (default: 0)")
    group.add_argument(
        "--encoder",
        metavar="NAME_OR_FOLDER",
        help="another encoder from the Hugging Face hub (default: chosen by the essays' language)",
    )
    group.add_argument(
        "--between-steps",
        action="store_true",
        default=None,
        help="accept marks between the scale's steps, such as means of several raters",
    )
    group.add_argument("--device", default="cpu", help="cpu or cuda (default: cpu)")
    if ray:
        group.add_argument(
            "--ray",
            metavar="ADDRESS",
            help="with --model, mark a file or a folder of Parquet or CSV shards on this cluster",
        )
