"""The deployment files, against their published schemas and the project's own defaults."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from matchwire_cli.local.kafka import BROKER_SETTINGS
from matchwire_cli.local.kafka_jars import KAFKA_VERSION
from matchwire_cli.local.postgres_install import POSTGRES_VERSION
from matchwire_cli.local.stack import SERVICE_PORTS

ROOT = Path(__file__).parents[2]
K8S = ROOT / "deploy" / "k8s"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
MANIFESTS = yaml.safe_load((K8S / "kustomization.yaml").read_text())["resources"]
RESOURCES = {
    (resource["kind"], resource["metadata"]["name"]): resource
    for manifest in MANIFESTS
    for resource in yaml.safe_load_all((K8S / manifest).read_text())
}
SECRET = re.compile(r"(PASSWORD|KEY|DATABASE_URL)$")


def check_compose_schema(path):
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec"]
    return subprocess.run([*command, path], capture_output=True, text=True)


def workload(service):
    kind = "StatefulSet" if service == "transform" else "Deployment"
    return RESOURCES[kind, f"matchwire-{service}"]["spec"]


def test_compose_fits_its_schema():
    result = check_compose_schema(ROOT / "docker-compose.yml")
    assert result.returncode == 0, result.stdout


def test_the_compose_schema_notices_a_typo(tmp_path):
    typo = tmp_path / "compose.yml"
    typo.write_text((ROOT / "docker-compose.yml").read_text().replace("restart:", "restrat:"))
    assert "restrat" in check_compose_schema(typo).stdout


def test_compose_publishes_on_loopback_only():
    ports = [port for service in COMPOSE.values() for port in service["ports"]]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}


def test_compose_has_no_default_secret():
    secrets = [
        value
        for service in COMPOSE.values()
        for name, value in service["environment"].items()
        if SECRET.search(name)
    ]
    assert secrets
    assert [value for value in secrets if not re.search(r"\$\{\w+:\?", value)] == []


def test_compose_runs_the_servers_that_the_tests_use():
    assert COMPOSE["kafka"]["image"] == f"apache/kafka:{KAFKA_VERSION}"
    assert COMPOSE["postgres"]["image"] == f"postgres:{POSTGRES_VERSION}"
    for name in "message.max.bytes", "auto.create.topics.enable", "group.min.session.timeout.ms":
        variable = f"KAFKA_{name.upper().replace('.', '_')}"
        assert COMPOSE["kafka"]["environment"][variable] == str(BROKER_SETTINGS[name])


def test_the_kustomization_lists_every_manifest():
    assert {path.name for path in K8S.glob("*.yaml")} == {*MANIFESTS, "kustomization.yaml"}


@pytest.mark.parametrize("version", ["1.30", "1.37"])
@pytest.mark.parametrize("key", RESOURCES, ids="/".join)
def test_a_manifest_fits_its_schema(key, version):
    assert kubernetes_validate.validate(RESOURCES[key], version, strict=True) == version


def test_the_kubernetes_schema_notices_a_typo():
    typo = RESOURCES["Deployment", "matchwire-sink"] | {"spec": workload("sink") | {"replica": 2}}
    with pytest.raises(kubernetes_validate.ValidationError, match="replica"):
        kubernetes_validate.validate(typo, "1.37", strict=True)


@pytest.mark.parametrize("service", SERVICE_PORTS)
def test_a_service_is_probed_bounded_and_reachable(service):
    template = workload(service)["template"]
    [container] = template["spec"]["containers"]
    assert container["args"] == COMPOSE[service]["command"] == ["run", service]
    assert container["image"] == f"matchwire:{PROJECT['version']}"
    assert container["livenessProbe"]["httpGet"]["path"] == "/healthz"
    assert container["readinessProbe"]["httpGet"]["path"] == "/readyz"
    assert "memory" in container["resources"]["limits"]
    assert template["spec"]["securityContext"]["runAsNonRoot"]
    selector = RESOURCES["Service", f"matchwire-{service}"]["spec"]["selector"]
    assert selector == template["metadata"]["labels"]


@pytest.mark.parametrize("service", SERVICE_PORTS)
def test_a_pod_takes_its_secrets_by_reference(service):
    [container] = workload(service)["template"]["spec"]["containers"]
    referenced = {variable["valueFrom"]["secretKeyRef"]["key"] for variable in container["env"]}
    assert referenced == set(filter(SECRET.search, COMPOSE[service]["environment"]))


def test_transform_keeps_its_state_on_a_volume():
    [state_dir] = re.findall(r"MATCHWIRE_STATE_DIR=(\S+)", (ROOT / "Dockerfile").read_text())
    [claim] = workload("transform")["volumeClaimTemplates"]
    [container] = workload("transform")["template"]["spec"]["containers"]
    assert {"name": claim["metadata"]["name"], "mountPath": state_dir} in container["volumeMounts"]
    assert COMPOSE["transform"]["volumes"] == [f"transform:{state_dir}"]


def test_the_image_does_not_run_as_root():
    [uid] = re.findall(r"^USER (\d+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    assert int(uid) != 0


def test_constraints_hold_every_pin_and_no_address():
    def pin(requirement):
        return re.sub(r"\[.*\]|\s*;.*", "", requirement).lower().replace("_", "-")

    constraints = set(map(pin, (ROOT / "constraints.txt").read_text().splitlines()))
    groups = [PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()]
    wanted = {pin(requirement) for group in groups for requirement in group}
    assert wanted - constraints == set(), "run: make constraints"
    assert [line for line in constraints if not re.fullmatch(r"[\w.-]+==[\w.]+", line)] == []
