"""A real Prometheus with the shipped rules over 1,000 simulated hosts. Usage: python -m bench.fleet [MINUTES].

Each host is an address in 127.0.0.0/8 that answers with the scrape of a real exporter, in which counters grow,
heartbeats move and the gauges of the last hour wander. What the rules read of the past is backfilled, so that
they read as many samples as they do on a server that has been up.
"""

import asyncio
import json
import os
import random
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import urllib.parse
from pathlib import Path

import yaml

from bench.common import EXPORTER, ROOT, cpu_seconds, free_port, get, megabytes, recording, running, serving, wait_for

HOSTS, ACCESS_POINTS, INTERVAL = 1000, 10, 15
# Each is a drill, and the folder in it of one host of its pool.
EXECUTE_NODE, ACCESS_POINT = ("black-hole", "nodes/ep1"), ("black-hole", "log")
_OF_INCIDENTS = ("htcondor_incident", "htcondor_alert")
CUT_OFF = {
    'htcondor_incident_began_timestamp_seconds{kind="collector_unreachable",severity="warning",fault="site"}': 1.8e9,
    'htcondor_alert_began_timestamp_seconds{alert="HTCondorCollectorUnreachable"}': 1.8e9,
    'htcondor_alert_verdict{alert="HTCondorCollectorUnreachable"}': 1,
    'htcondor_alert_measure{alert="HTCondorCollectorUnreachable"}': 600,
}
RECORDED = {
    "healthy execute node": EXECUTE_NODE,
    "execute node that fails its jobs": ("black-hole", "nodes/ep2"),
    "access point with that node": ACCESS_POINT,
    "access point in a storm": ("storm", "log"),
}


def scrape(scratch, drill, host):
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for file, data in recording(drill, f"^{host}/").items():
        (folder / file).write_bytes(data)
    if not (folder / "SharedPortLog").exists():  # The drills' nodes ran without one, unlike a default install.
        others = recording(drill, "^log/")
        (folder / "SharedPortLog").write_bytes(others["SharedPortLog"])
        with (folder / "MasterLog").open("ab") as file:
            file.write(re.search(rb".*Started DaemonCore process .*shared_port.*\n", others["MasterLog"])[0])
    with serving(folder) as (_, url):
        text = get(url)
    # The recording is old, so the gauges of the last hour come from its end.
    history = subprocess.run([*EXPORTER, "backfill", folder], check=True, capture_output=True, text=True).stdout
    recent = re.findall(r'(?m)^(htcondor\w*_recent_\w+\{)job="[^"]*",instance="[^"]*",?(.*) (\S+) \d+$', history)
    series = dict(line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))
    series |= {(start + rest).removesuffix("{}"): value for start, rest, value in recent}
    # And so do the incidents that were open then.
    scanned = subprocess.run([*EXPORTER, "scan", folder], check=True, capture_output=True, text=True).stdout
    series = {name: value for name, value in series.items() if not name.startswith(_OF_INCIDENTS)}
    series |= dict(line.rsplit(" ", 1) for line in scanned.splitlines() if line.startswith(_OF_INCIDENTS))
    return {sample: float(value) for sample, value in series.items()}


def moving(series):
    """A function from the time to the scrape."""
    start, still, lines = time.time(), [], []
    for name, value in series.items():
        if re.search("heartbeat|last_record|last_cycle_timestamp", name):
            lines.append(lambda now, name=name: f"{name} {now // 60 * 60}\n")
        elif value and re.search(r"_(total|sum|count|bucket)\b", name):
            lines.append(lambda now, name=name, value=value: f"{name} {int(value * (1 + (now - start) / 300))}\n")
        elif re.search("recent_|_slots|memory|behind", name):
            lines.append(lambda _, name=name, value=value: f"{name} {int(value * random.uniform(0.5, 1.5))}\n")
        else:
            still.append(f"{name} {value}\n")
    fixed = "".join(still)
    return lambda now: (fixed + "".join(line(now) for line in lines)).encode()


def simulate(hosts, port):
    async def answer(reader, writer):
        address = writer.get_extra_info("sockname")[0]
        try:
            while await reader.readuntil(b"\r\n\r\n"):
                body = hosts[address](time.time())
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/plain; version=0.0.4\r\n")
                writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    async def listen():
        await (await asyncio.start_server(answer, list(hosts), port)).serve_forever()

    threading.Thread(target=asyncio.run, args=(listen(),), daemon=True).start()


def past(hosts, port, scratch, minutes):
    """The rules read counters as they were an hour ago, and build_info for six hours."""
    end = int(time.time())
    hour_ago = [f" {at}\n" for at in range(end - 3900, min(end, end - 3300 + minutes * 60), INTERVAL)]
    six_hours = [f" {at}\n" for at in range(end - 6 * 3600, end, INTERVAL)]
    with (scratch / "history").open("w") as file:
        for address, series in hosts.items():
            target = f'job="htcondor",instance="{address}:{port}"'
            for name, value in series.items():
                line = name.replace("{", f"{{{target},", 1) if "{" in name else f"{name}{{{target}}}"
                if "exporter_build_info" in name:
                    file.write(f"{line} 1".join(["", *six_hours]))
                elif "_total" in name or "state_writable" in name:
                    file.write(f"{line} {value}".join(["", *hour_ago]))
        file.write("# EOF\n")
    command = ["promtool", "tsdb", "create-blocks-from", "openmetrics", "--max-block-duration=744h"]
    subprocess.run([*command, scratch / "history", scratch / "data"], check=True, capture_output=True)


def measure(process, url, exporter, page, minutes, settling):
    def results(expr):
        return json.loads(get(f"{url}/api/v1/query?{urllib.parse.urlencode({'query': expr})}"))["data"]["result"]

    def ask(expr):
        return float(results(expr)[0]["value"][1])

    time.sleep(settling)
    before, peak = cpu_seconds(process.pid), 0
    for _ in range(minutes * 12):
        time.sleep(5)
        peak = max(peak, megabytes(process.pid))
    cores = (cpu_seconds(process.pid) - before) / (minutes * 60)
    up = ask('sum(up{job="htcondor"})')
    print(f"{up:.0f} of {HOSTS} targets up, {ask('prometheus_tsdb_head_series'):,.0f} series")
    print(f"{ask('rate(prometheus_tsdb_head_samples_appended_total[2m])'):,.0f} samples a second")
    print(f"Prometheus: {cores:.2f} cores, peak {peak:.0f} MB; load average {os.getloadavg()[1]:.1f}")
    for each in results("count by (alertname) (ALERTS)"):
        print(f"{each['value'][1]} of {each['metric']['alertname']} pending or firing")
    slowest = ask(f"max(max_over_time(prometheus_rule_group_last_duration_seconds[{minutes}m]))")
    failed = ask("sum(prometheus_rule_evaluation_failures_total)")
    missed = ask("sum(prometheus_rule_group_iterations_missed_total)")
    print(f"slowest rule group {slowest:.2f} s; {failed:.0f} failed and {missed:.0f} missed evaluations")
    took, used = [], []
    for _ in range(20):
        time.sleep(1)
        started, before = time.monotonic(), cpu_seconds(process.pid) + cpu_seconds(exporter.pid)
        rows = get(page).count('<td class="id">')
        took.append(time.monotonic() - started)
        used.append(cpu_seconds(process.pid) + cpu_seconds(exporter.pid) - before)
    print(f"/pool, with {rows} rows: median {statistics.median(took):.2f} s, slowest of 20 {max(took):.2f} s")
    print(f"Prometheus and the exporter meanwhile used a median of {statistics.median(used):.2f} s of processor time")


def main():
    if not shutil.which("prometheus"):
        sys.exit("The benchmark needs Prometheus: apt-get install prometheus")
    minutes = int(sys.argv[1]) if sys.argv[1:] else 5
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with tempfile.TemporaryDirectory() as name:
        scratch, port, address = Path(name), free_port(), f"127.0.0.1:{free_port()}"
        texts = {host: scrape(scratch, *host) for host in RECORDED.values()}
        for what, host in RECORDED.items():
            print(f"{what}: {len(texts[host])} series")
        roles = [ACCESS_POINT] * ACCESS_POINTS + [EXECUTE_NODE] * HOSTS
        hosts = {f"127.0.{1 + n // 250}.{1 + n % 250}": texts[roles[n]] for n in range(HOSTS)}
        past(hosts, port, scratch, minutes)
        scrapes = {host: moving(series) for host, series in hosts.items()}
        simulate(scrapes, port)
        jobs = {"htcondor": [f"{host}:{port}" for host in hosts], "prometheus": [address]}
        config = {
            "global": {"scrape_interval": f"{INTERVAL}s"},
            "rule_files": [str(ROOT / "alerts" / "*.rules.yml")],
            "scrape_configs": [{"job_name": job, "static_configs": [{"targets": t}]} for job, t in jobs.items()],
        }
        (scratch / "prometheus.yml").write_text(yaml.safe_dump(config))
        command = ["prometheus", f"--config.file={scratch}/prometheus.yml", f"--storage.tsdb.path={scratch}/data"]
        url, logs = f"http://{address}", Path(tempfile.mkdtemp(dir=scratch))
        with (
            running([*command, f"--web.listen-address={address}"]) as process,
            serving(logs, "--prometheus.url", url) as (exporter, metrics),
        ):
            wait_for(f"{url}/-/ready")
            page = metrics.replace("/metrics", "/pool")
            measure(process, url, exporter, page, minutes, settling=90)
            print("\nWhile no host can reach its collector:")
            scrapes.update({host: moving(series | CUT_OFF) for host, series in hosts.items()})
            measure(process, url, exporter, page, 1, settling=30)


if __name__ == "__main__":
    main()
