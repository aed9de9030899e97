"""The shipped configurations in real servers: behind TLS, and over shards."""

import contextlib
import json
import re
import ssl
import time
import urllib.parse

import pytest
import yaml

from alert_cases import BEGAN, incident
from bench.common import free_port
from servers import Process, alertmanager, exporter, firing, follow, forky, hosts, prometheus, until  # noqa: F401
from support import ROOT, died, need, restarting, started, succeed, write


@pytest.mark.slow
def test_links_work_behind_tls_with_a_relabelled_instance(logs, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    succeed(need("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject)
    web = {"tls_server_config": {"cert_file": str(certificate), "key_file": str(key)}}
    (tmp_path / "web.yml").write_text(yaml.safe_dump(web))
    for pid in range(3):
        write(logs / "MasterLog", started(20 * pid, pid), died(20 * pid + 1, pid), restarting(20 * pid + 1, 10))
    tls = ssl.create_default_context(cafile=certificate)
    with exporter(logs, "--web.config.file", tmp_path / "web.yml").ready(tls=tls) as process:
        job = {"job_name": "condor", "scheme": "https", "tls_config": {"ca_file": str(certificate)}}
        job["static_configs"] = [{"targets": [process.address], "labels": {"instance": "Submit one"}}]
        config = {"global": {"scrape_interval": "1s"}, "rule_files": [f"{ROOT}/alerts/*.rules.yml"]}
        with prometheus(tmp_path, config | {"scrape_configs": [job]}) as server:

            def both_firing():
                found = [each for each in server.api("alerts")["alerts"] if each["state"] == "firing"]
                return len(found) > 1 and found

            alerts = until(both_firing, 120, 0.5)
            assert server.api("query", query="process_resident_memory_bytes > 1e7")["result"]
        named = {alert["labels"]["alertname"]: alert for alert in alerts}
        assert named.keys() == {"HTCondorDaemonCrashLooping", "HTCondorDaemonCrashed"}  # Alertmanager sends the first.
        alert = named["HTCondorDaemonCrashLooping"]
        assert alert["labels"]["instance"] == "Submit one"
        for name, words in (("runbook_url", "Mitigation"), ("status_url", "schedd")):
            link = urllib.parse.urlsplit(alert["annotations"][name])
            status, body, _ = follow(process, link.geturl(), tls=tls)
            assert (link.scheme, link.netloc, status, words in body) == ("https", process.address, 200, True)


def lines(series):
    return [f"{name} {value}" for name, value in series.items()]


@pytest.mark.slow
def test_two_shards_and_victoriametrics_make_one_notification_of_800_nodes(forky, tmp_path):  # noqa: F811
    """Each access point alone is under the threshold for ep2, and they are on different shards."""
    running = ['exporter_build_info{version="0.2.0"} 1']
    node = [*running, 'host_role_info{role="execute_node"} 1']
    looping = [
        'recent_daemon_crashes{daemon="startd",exception="SIGSEGV"} 3',
        *lines(incident("DaemonCrashLooping", "daemon=startd exception=SIGSEGV", 3, when=str)),
        *lines(incident("DaemonCrashed", "daemon=startd exception=SIGSEGV", 3, when=str)),
    ]
    blamed = incident("ExecuteHostEatsJobs", "execute_host=ep2 cause=x", 3, verdict=0, threshold=5, when=str)
    eaten = ['host_role_info{role="access_point"} 1', *lines(blamed)]
    scrapes = {f"ep{n}": node + (looping if n < 800 else []) for n in range(1000)}
    scrapes |= {"ap1": running + eaten, "ap2": running + eaten}
    with contextlib.ExitStack() as stack:
        address = stack.enter_context(hosts(scrapes))
        longer_wait = ("group_wait: 2m", "group_wait: 4m")  # As docs/fleet.md says for vmalert.
        manager, received = stack.enter_context(alertmanager(tmp_path, longer_wait, programs=forky))

        def start(program, *flags):
            port = free_port()
            return stack.enter_context(Process([forky / program, f"-httpListenAddr=127.0.0.1:{port}", *flags], port))

        store = start("victoria-metrics", f"-storageDataPath={tmp_path}/vm").ready()
        url = f"http://{store.address}"
        flags = (f"-{flag}.url={url}" for flag in ("datasource", "remoteWrite", "remoteRead"))
        ruler = start(
            "vmalert", f"-rule={ROOT}/alerts/fleet.rules.yml", f"-notifier.url=http://{manager.address}", *flags
        )
        for shard in (0, 1):
            targets = [
                {"targets": [address], "labels": {"instance": name, "__metrics_path__": f"/{name}", "team": "htc"}}
                for name in scrapes
            ]
            split = [
                {"source_labels": ["instance"], "modulus": 2, "target_label": "__shard", "action": "hashmod"},
                {"source_labels": ["__shard"], "regex": str(shard), "action": "keep"},
            ]
            config = {
                "global": {"scrape_interval": "15s", "external_labels": {"shard": str(shard)}},
                "rule_files": [f"{ROOT}/alerts/{name}.rules.yml" for name in ("daemons", "jobs", "exporter")],
                "alerting": {"alertmanagers": [{"static_configs": [{"targets": [manager.address]}]}]},
                "remote_write": [{"url": f"{url}/api/v1/write"}],
                "scrape_configs": [{"job_name": "htcondor", "static_configs": targets, "relabel_configs": split}],
            }
            (tmp_path / str(shard)).mkdir()
            stack.enter_context(prometheus(tmp_path / str(shard), config, forky))

        def ask(expr):
            return [float(each["value"][1]) for each in store.api("query", query=expr)["result"]]

        def states():
            alerts = json.loads(manager.request("/api/v2/alerts")[1])
            return [alert["status"]["state"] for alert in alerts if alert["labels"].get("daemon") == "startd"]

        until(states, 120, 1)
        tickets_due = time.monotonic() + 4 * 60
        until(lambda: firing(received, "ExecuteNodesDown") and firing(received, "ExecuteHostEatsJobs"), 300, 1)
        until(lambda: states() == ["suppressed"] * 1600, 180, 3)
        until(lambda: ask("job:htcondor_execute_nodes_down:active") == [800], 120, 1)
        until(lambda: ask("job_daemon_exception:htcondor_daemon_crashes:increase1h") == [2400], 180, 1)
        assert ask('count by (shard) (htcondor_host_role_info{role="access_point"})') == [1, 1]
        rules = [rule for group in ruler.api("rules")["groups"] for rule in group["rules"]]
        assert {rule["lastError"] for rule in rules} == {""}
        time.sleep(max(0, tickets_due + 10 - time.monotonic()))
    sent = sorted((to, *(alert["labels"]["alertname"] for alert in note["alerts"])) for _, to, note in received)
    assert sent == [("pager", "HTCondorExecuteNodesDown"), ("tickets", "HTCondorExecuteHostEatsJobs")]
    [(_, _, [ticket])] = firing(received, "ExecuteHostEatsJobs")
    assert ticket["labels"]["team"] == "htc"
    assert ticket["annotations"]["description"].startswith("6 runs failed on ep2")
    link = rf"http://ap[12]/findings/bad_node\?execute_host=ep2&at={BEGAN}"
    assert re.fullmatch(link, ticket["annotations"]["status_url"])
