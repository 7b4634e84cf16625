"""Spark on loopback: a cluster whose executors are processes of their own, and a Connect server."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pyspark
import pytest
from harness import ROOT
from leakbound.spark._source import SparkSource
from pyspark.sql import SparkSession

# The tables are small, so starting quickly counts for more than running quickly.
JAVA_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@contextlib.contextmanager
def cluster(folder):
    """Everything that Spark writes, its event log too, goes under `folder`."""
    for name in ("home", "events", "scratch"):
        (folder / name).mkdir()
    # Executors work in a folder under SPARK_HOME, which would be the installed package.
    for name in ("bin", "jars", "python"):
        (folder / "home" / name).symlink_to(Path(pyspark.__file__).parent / name)
    shutil.copytree(ROOT / "examples", folder / "examples")
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": JAVA_OPTIONS,
        "spark.executor.extraJavaOptions": JAVA_OPTIONS,
        "spark.executor.memory": "1g",
        "spark.master.rest.enabled": "false",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": "2",
        "spark.locality.wait": "0",
        "spark.task.maxFailures": "2",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.compress": "false",
        "spark.eventLog.dir": str(folder / "events"),
        "spark.sql.shuffle.partitions": "3",
        "spark.sql.session.timeZone": "Asia/Tokyo",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "700",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for name, value in {
            "SPARK_HOME": folder / "home",
            "SPARK_SCALA_VERSION": "2.13",
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_DIRS": folder / "scratch",
            "PYSPARK_PYTHON": sys.executable,
        }.items():
            patch.setenv(name, str(value))
        builder = SparkSession.builder.master("local-cluster[2,1,1024]")
        session = builder.config(map=settings).getOrCreate()
    # PySpark's own handler cancels every job, and would outlive the session.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    java = session.sparkContext._gateway.proc
    try:
        yield session
    finally:
        session.stop()
        # The driver's JVM ends when its standard input does.
        java.stdin.close()
        java.wait()


@contextlib.contextmanager
def connect_server(folder):
    """A client of a server in another process, which writes its logs under `folder`."""
    (folder / "events").mkdir()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": JAVA_OPTIONS,
        "spark.eventLog.enabled": "true",
        "spark.eventLog.compress": "false",
        "spark.eventLog.dir": folder / "events",
        "spark.sql.shuffle.partitions": 3,
        "spark.sql.session.timeZone": "Asia/Tokyo",
    }
    home = Path(pyspark.__file__).parent
    command = [home / "bin/spark-submit", "--master", "local[2]"]
    command += [f"--conf={name}={value}" for name, value in settings.items()]
    command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    environment = os.environ | {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(folder),
        "PYSPARK_PYTHON": sys.executable,
    }
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, "spark-internal"], cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        while "Spark Connect server started" not in log.read_text():
            assert server.poll() is None, log.read_text()
            time.sleep(0.2)
        # PySpark notes in the environment that it is a client, which a later cluster must not see.
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SPARK_CONNECT_MODE_ENABLED", "1")
            session = SparkSession.builder.remote(f"sc://127.0.0.1:{port}").create()
            try:
                yield session
            finally:
                session.stop()
    finally:
        server.terminate()
        server.wait()


def rows_of(frame):
    return [tuple(row) for row in frame.collect()]


def watch_secrets(monkeypatch):
    """A list that gains the seed and the key's digest of each release."""
    secrets = []
    rehearse = SparkSource.rehearse

    def watch(source, text, rules, *rest):
        secrets.extend(bytes(secret) for secret in rules.__getstate__()[-2:])
        return rehearse(source, text, rules, *rest)

    monkeypatch.setattr(SparkSource, "rehearse", watch)
    return secrets
