"""Checks out the repositories of repositories.csv, each at its commit and without history, as CHECKOUTS/owner+name.

An existing checkout is skipped, so a failed run can be repeated.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from pathlib import Path

from repositories import get_checkout_name, read_repository_names


def fetch_commit(url: str, commit: str, checkout: Path) -> None:
    # Rename the directory last, so that an interrupted fetch leaves no partial `checkout`.
    with tempfile.TemporaryDirectory(prefix=".fetch-", dir=checkout.parent) as temporary_directory:
        staging_directory = Path(temporary_directory, checkout.name)
        subprocess.run(["git", "init", "-q", staging_directory], check=True)
        subprocess.run(["git", "-C", staging_directory, "fetch", "-q", "--depth=1", url, commit], check=True)
        subprocess.run(
            ["git", "-C", staging_directory, "-c", "core.autocrlf=false", "checkout", "-q", commit], check=True
        )
        staging_directory.rename(checkout)


def select_repositories(arguments: argparse.Namespace) -> list[dict[str, str]]:
    rows = list(csv.DictReader(arguments.list.read_text().splitlines()))
    if arguments.only:
        names = read_repository_names(arguments.only)
        rows = [row for row in rows if row["repository"] in names]
    return [row for row in rows if arguments.set in (None, row["set"])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--set", choices=["corpus", "long"])
    parser.add_argument("--only", type=Path, metavar="FILE", help="a list of repositories, one owner/name per line")
    parser.add_argument("--list", type=Path, default=Path(__file__).with_name("repositories.csv"))
    parser.add_argument("--host", default="https://github.com", help="the base URL to which owner/name is appended")
    arguments = parser.parse_args()
    arguments.checkouts.mkdir(parents=True, exist_ok=True)
    failed_repositories = []
    for row in select_repositories(arguments):
        checkout = arguments.checkouts / get_checkout_name(row["repository"])
        if checkout.exists():
            continue
        print(row["repository"], flush=True)
        try:
            fetch_commit(f"{arguments.host}/{row['repository']}", row["commit"], checkout)
        except subprocess.CalledProcessError:
            failed_repositories.append(row["repository"])
    if failed_repositories:
        sys.exit(f"could not fetch {', '.join(failed_repositories)}")


if __name__ == "__main__":
    main()
