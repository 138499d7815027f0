"""What the deployment files tell a container to run, read without Docker or a cluster."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]
BASE = ROOT / "deploy" / "k8s" / "base"
OVERLAY = ROOT / "deploy" / "k8s" / "overlays" / "production"
SERVICES = ("rules-api", "ingest", "transform", "sink", "conciliate", "notify")

DOCKERFILE = (ROOT / "Dockerfile").read_text()
ENTRYPOINT = json.loads(re.search(r"^ENTRYPOINT (.*)", DOCKERFILE, re.MULTILINE)[1])
IMAGE_SETTINGS = dict(re.findall(r"(MATCHWIRE_\w+)=(\S+)", DOCKERFILE))
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def kustomization(folder):
    return yaml.safe_load((folder / "kustomization.yaml").read_text())


RESOURCES = {
    (resource["kind"], resource["metadata"]["name"]): resource
    for folder in (BASE, OVERLAY)
    for name in kustomization(folder)["resources"]
    if name.endswith(".yaml")
    for resource in yaml.safe_load_all((folder / name).read_text())
}


@dataclass
class Container:
    command: list
    environment: dict


def workload(name):
    kind = "StatefulSet" if name == "transform" else "Deployment"
    return RESOURCES[kind, f"matchwire-{name}"]["spec"]


def compose_container(name, variables):
    """`variables` are those of .env."""

    def substitute(found):
        name, sign, default = found.groups()
        return variables.get(name, default) if sign == "-" else variables[name]

    environment = {
        setting: re.sub(r"\$\{(\w+):([?-])([^}]*)\}", substitute, text)
        for setting, text in COMPOSE[name]["environment"].items()
    }
    return Container(ENTRYPOINT + COMPOSE[name]["command"], IMAGE_SETTINGS | environment)


def production_settings():
    files = [
        folder / name
        for folder in (BASE, OVERLAY)
        for generator in kustomization(folder)["configMapGenerator"]
        for name in generator["envs"]
    ]
    return dict(line.split("=", 1) for file in files for line in file.read_text().splitlines())


def production_container(name, secrets):
    """`secrets` has each Secret's data, by its name."""
    [container] = workload(name)["template"]["spec"]["containers"]
    environment = dict(IMAGE_SETTINGS)
    for source in container["envFrom"]:
        if "configMapRef" in source:
            data = {"matchwire": production_settings()}[source["configMapRef"]["name"]]
        else:
            reference = source["secretRef"]
            data = secrets.get(reference["name"], {} if reference.get("optional") else None)
        environment |= {source.get("prefix", "") + key: text for key, text in data.items()}
    for variable in container["env"]:
        reference = variable["valueFrom"]["secretKeyRef"]
        environment[variable["name"]] = secrets[reference["name"]][reference["key"]]
    return Container(ENTRYPOINT + container["args"], environment)
