"""The deployment files, against their published schemas and the project's own defaults."""

import json
import re
import subprocess
import sys
import tomllib
from importlib import import_module

import kubernetes_validate
import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from prometheus_client import REGISTRY

from matchwire.service.settings import Settings
from matchwire_cli.local.kafka import BROKER_SETTINGS
from matchwire_cli.local.kafka_jars import KAFKA_VERSION
from matchwire_cli.local.postgres_install import POSTGRES_VERSION
from matchwire_cli.local.stack import SERVICE_PORTS
from tests.deployment import (
    BASE,
    COMPOSE,
    OVERLAY,
    RESOURCES,
    ROOT,
    SERVICES,
    kustomization,
    production_settings,
    workload,
)

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
MONITORING = ROOT / "deploy" / "monitoring"
ALERTS = yaml.safe_load((MONITORING / "alerts.yml").read_text())["groups"][0]["rules"]
GATEWAY_KINDS = ("Gateway", "HTTPRoute")  # Their schemas are not part of Kubernetes.
SECRET = re.compile(r"(PASSWORD|KEY|DATABASE_URL)$")


def check_compose_schema(path):
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec"]
    return subprocess.run([*command, path], capture_output=True, text=True)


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


@pytest.mark.parametrize("folder", [BASE, OVERLAY], ids=["base", "overlay"])
def test_a_kustomization_lists_every_manifest(folder):
    listed = {*kustomization(folder)["resources"], "kustomization.yaml"} - {"../../base"}
    assert {path.name for path in folder.glob("*.yaml")} == listed


def test_every_service_of_the_local_stack_is_deployed():
    assert set(SERVICE_PORTS) <= set(SERVICES) <= set(COMPOSE)


@pytest.mark.parametrize("version", ["1.30", "1.37"])
@pytest.mark.parametrize("key", [k for k in RESOURCES if k[0] not in GATEWAY_KINDS], ids="/".join)
def test_a_manifest_fits_its_schema(key, version):
    assert kubernetes_validate.validate(RESOURCES[key], version, strict=True) == version


def test_the_gateway_routes_lead_to_services_and_keep_the_studio_on_one_replica():
    rules = [
        r for (kind, _), of in RESOURCES.items() if kind == "HTTPRoute" for r in of["spec"]["rules"]
    ]
    for backend in (backend for rule in rules for backend in rule["backendRefs"]):
        ports = RESOURCES["Service", backend["name"]]["spec"]["ports"]
        assert backend["port"] in [port["port"] for port in ports]
    sticky = [rule["matches"][0]["path"]["value"] for rule in rules if "sessionPersistence" in rule]
    assert sticky == ["/studio"]


def test_the_kubernetes_schema_notices_a_typo():
    typo = RESOURCES["Deployment", "matchwire-sink"] | {"spec": workload("sink") | {"replica": 2}}
    with pytest.raises(kubernetes_validate.ValidationError, match="replica"):
        kubernetes_validate.validate(typo, "1.37", strict=True)


@pytest.mark.parametrize("service", SERVICES)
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
    budget = RESOURCES["PodDisruptionBudget", f"matchwire-{service}"]["spec"]
    assert budget["selector"]["matchLabels"] == selector
    scaler = RESOURCES.get(("HorizontalPodAutoscaler", f"matchwire-{service}"))
    assert (scaler["spec"]["minReplicas"] if scaler else workload(service)["replicas"]) >= 2


@pytest.mark.parametrize("service", SERVICES)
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
    lines = [line.split(" ;")[0] for line in (ROOT / "constraints.txt").read_text().splitlines()]
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+", line)] == []
    pins = [line.split("==") for line in lines]
    groups = [PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()]
    for wanted in (Requirement(text) for group in groups for text in group):
        pinned = [version for name, version in pins if name == canonicalize_name(wanted.name)]
        assert pinned, f"{wanted} has no pin; run: make constraints"
        assert all(version in wanted.specifier for version in pinned), wanted


def test_just_the_pods_with_a_database_url_may_reach_the_database():
    [selected] = RESOURCES["NetworkPolicy", "matchwire-database"]["spec"]["podSelector"][
        "matchExpressions"
    ]
    assert set(selected["values"]) == {
        f"matchwire-{name}"
        for name in SERVICES
        for variable in workload(name)["template"]["spec"]["containers"][0]["env"]
        if variable["name"] == "MATCHWIRE_DATABASE_URL"
    }


def test_the_manifests_hold_no_secret_and_no_unknown_setting():
    settings = production_settings()
    assert not any(map(SECRET.search, settings))
    assert "Secret" not in {kind for kind, _ in RESOURCES}
    own = {
        name.removeprefix("MATCHWIRE_").lower() for name in settings if not name.startswith("PG")
    }
    assert own <= set(Settings.model_fields)


def test_alerts_the_dashboard_and_the_autoscalers_name_real_metrics():
    for module in ("matchwire.service.metrics", "matchwire_ingest.pull.metrics"):
        import_module(module)
    suffixes = {"counter": "_total", "histogram": "_bucket"}
    real = {metric.name + suffixes.get(metric.type, "") for metric in REGISTRY.collect()}
    panels = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
    queries = [each["expr"] for each in ALERTS + [t for p in panels for t in p["targets"]]]
    text = " ".join([*queries, (BASE / "autoscaling.yaml").read_text()])
    named = set(re.findall(r"matchwire_\w+", text))
    assert len(named) > 10
    assert named - real == set()


def test_the_docs_cover_every_alert_and_setting():
    operations = (ROOT / "docs" / "operations.md").read_text()
    assert [alert["alert"] for alert in ALERTS if alert["alert"] not in operations] == []
    documented = (ROOT / "docs" / "settings.md").read_text()
    assert [n for n in Settings.model_fields if f"`MATCHWIRE_{n.upper()}`" not in documented] == []
