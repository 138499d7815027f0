"""Ready plans. Each lies at `<provider>/plan.yaml`, with its source beside it."""

from importlib.resources import files


def ready_names() -> list[str]:
    folders = files(__name__).iterdir()
    return sorted(folder.name for folder in folders if folder.joinpath("plan.yaml").is_file())


def ready_plan(name: str) -> str:
    return files(__name__).joinpath(name).joinpath("plan.yaml").read_text(encoding="utf-8")


def ready_source(name: str) -> str:
    return files(__name__).joinpath(name).joinpath("source.yaml").read_text(encoding="utf-8")
