# Any image with Python 3.11 or newer and its venv module will do.
ARG BASE_IMAGE=docker.io/library/python:3.13-slim

FROM ${BASE_IMAGE} AS build
COPY pyproject.toml constraints.txt README.md LICENSE /src/
COPY exporter /src/exporter
COPY alerts /src/alerts
COPY grafana /src/grafana
RUN python3 -m venv /opt/htcondor-exporter \
 && /opt/htcondor-exporter/bin/pip install --no-cache-dir --constraint /src/constraints.txt /src \
 && /opt/htcondor-exporter/bin/pip uninstall --yes pip setuptools

FROM ${BASE_IMAGE}
COPY --from=build /opt/htcondor-exporter /opt/htcondor-exporter
RUN install -d -o 65532 -g 65532 /var/lib/htcondor-exporter
# Arguments replace the whole CMD, so the defaults stand here. SQLite's folder is for a read-only root.
ENV PATH=/opt/htcondor-exporter/bin:$PATH \
    HTCONDOR_EXPORTER_LISTEN_ADDRESS=:19618 \
    STATE_DIRECTORY=/var/lib/htcondor-exporter \
    SQLITE_TMPDIR=/var/lib/htcondor-exporter
USER 65532:65532
VOLUME /var/lib/htcondor-exporter
EXPOSE 19618
HEALTHCHECK --interval=30s --timeout=10s CMD ["htcondor-exporter", "probe"]
ENTRYPOINT ["htcondor-exporter"]
# Mount HTCondor's log folder at /var/log/condor, read-only, where it is found without a flag.
CMD ["serve"]
