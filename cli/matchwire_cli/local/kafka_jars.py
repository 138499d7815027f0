"""Apache Kafka's own jars, downloaded once into the user's cache."""

import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

from matchwire_cli.local.errors import LocalStackError, MissingExtra
from matchwire_cli.local.files import locked, private_dir
from matchwire_cli.local.paths import cache_dir

KAFKA_VERSION = "4.3.2"
# For another version, write it again with `sha256sum *.jar`.
_PINS = Path(__file__).with_suffix(".sha256")

_ARTIFACTS = (
    f"org.apache.kafka:kafka_2.13:{KAFKA_VERSION}",
    # Kafka's artifact names no logging back end, and is silent without one.
    "org.slf4j:slf4j-simple:1.7.36",
)


def kafka_jars() -> Path:
    """The folder of Kafka's jars. It appears only when all are whole, and then needs no network."""
    jars = cache_dir() / f"kafka-{KAFKA_VERSION}"
    if jars.is_dir():
        return jars
    lock_file = private_dir(cache_dir()) / "download.lock"
    with locked(lock_file, timeout=1800, refusal="another process is still downloading Kafka"):
        if not jars.is_dir():
            _install(jars)
    return jars


def _install(jars: Path) -> None:
    # jgo trusts any file it finds, so what an interrupted download left has to go.
    scratch = cache_dir() / "download"
    shutil.rmtree(scratch, ignore_errors=True)
    pinned = {name: digest for digest, name in map(str.split, _PINS.read_text().splitlines())}
    complete = private_dir(scratch / "jars")
    try:
        for jar in _download(scratch / "repository"):
            if hashlib.sha256(jar.read_bytes()).hexdigest() != pinned.get(jar.name):
                raise ValueError(f"{jar.name} does not have its pinned SHA-256")
            jar.rename(complete / jar.name)
        complete.rename(jars)
    except ImportError as error:
        raise MissingExtra("Kafka", "MATCHWIRE_KAFKA") from error
    except (OSError, RuntimeError, SyntaxError, ValueError) as error:
        raise LocalStackError(
            f"could not download Apache Kafka {KAFKA_VERSION}: {error}\n"
            "  hint: the first start needs Maven Central, or a mirror of it named in "
            "MATCHWIRE_MAVEN_REPOSITORY"
        ) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _download(repository: Path) -> list[Path]:
    from jgo.maven import MavenContext

    mirror = os.environ.get("MATCHWIRE_MAVEN_REPOSITORY")
    maven = MavenContext(
        repo_cache=repository,
        remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
        timeout=60,
    )
    console = Console(stderr=True)
    console.print(f"Downloading Apache Kafka {KAFKA_VERSION} (45 MB, first start only)")
    columns = SpinnerColumn(), "{task.description}", BarColumn(), MofNCompleteColumn()
    with Progress(*columns, TimeElapsedColumn(), console=console) as progress:
        task = progress.add_task("Listing its jars", total=None)
        named, needed = maven.resolver.resolve([maven.create_dependency(a) for a in _ARTIFACTS])
        artifacts = {dependency.artifact for dependency in named + needed}
        progress.update(task, description="Fetching its jars", total=len(artifacts))
        with ThreadPoolExecutor(max_workers=4) as pool:
            fetched = pool.map(lambda artifact: artifact.resolve(), artifacts)
            return list(progress.track(fetched, total=len(artifacts), task_id=task))
