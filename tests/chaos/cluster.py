"""Three Kafka nodes on loopback."""

from contextlib import ExitStack, contextmanager

from matchwire_cli.local.kafka import BROKER_SETTINGS, LocalKafka, new_cluster_id
from matchwire_cli.local.ports import LOOPBACK, reserve_port
from matchwire_cli.local.server import wait_until_ready

_REPLICATED = {
    "offsets.topic.replication.factor": 3,
    "transaction.state.log.replication.factor": 3,
    "transaction.state.log.min.isr": 2,
    "min.insync.replicas": 2,
    "replica.lag.time.max.ms": 5000,
    "leader.imbalance.check.interval.seconds": 10,
    "controller.quorum.fetch.timeout.ms": 4000,
}


class Broker(LocalKafka):
    def __init__(self, directory, number, cluster_id, controllers):
        super().__init__(directory / f"kafka-{number}")
        self.name = f"Kafka {number}"
        self._number, self._cluster_id, self._controllers = number, cluster_id, controllers

    def _format_options(self):
        return [f"--cluster-id={self._cluster_id}"]

    def _settings(self):
        voters = {n: f"{LOOPBACK}:{port.number}" for n, port in self._controllers.items()}
        listener = f"PLAINTEXT://{self.bootstrap_servers}"
        own = {
            "node.id": self._number,
            "listeners": f"{listener},CONTROLLER://{voters[self._number]}",
            "advertised.listeners": listener,
            "controller.quorum.voters": ",".join(f"{n}@{at}" for n, at in voters.items()),
            "log.dirs": "data",
        }
        return BROKER_SETTINGS | _REPLICATED | own


@contextmanager
def three_brokers(directory):
    controllers, cluster_id = {number: reserve_port() for number in (1, 2, 3)}, new_cluster_id()
    brokers = [Broker(directory, number, cluster_id, controllers) for number in controllers]
    with ExitStack() as stack:
        for broker in brokers:
            stack.callback(controllers[broker._number].release)
            stack.callback(broker.stop)
            stack.callback(broker.kill)
            broker.launch()
        wait_until_ready(brokers)
        yield brokers
