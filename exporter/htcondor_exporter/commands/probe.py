"""`probe`: a container's health check, which has to work without the credentials that every route may need."""

import argparse
import http.client
import os

from htcondor_exporter.errors import Failure, UsageError, reason

_DEFAULT_PORT = 19618
# To ask for a password or for patience takes a running server.
_ALIVE = (200, 401, 429)


def _address(port: int | None) -> tuple[str, int]:
    """Where `serve` listens in the same environment."""
    host, _, own_port = os.environ.get("HTCONDOR_EXPORTER_LISTEN_ADDRESS", "").rpartition(":")
    if port is None:
        port = int(own_port) if own_port.isdecimal() else _DEFAULT_PORT
    if not 0 < port < 65536:
        raise UsageError("--port must be from 1 to 65535")
    host = host.strip("[]")
    return {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port


def run(args: argparse.Namespace) -> int:
    host, port = _address(args.port)
    connection = http.client.HTTPConnection(host, port, timeout=5)
    try:
        connection.request("GET", "/-/healthy")
        status = connection.getresponse().status
    except (ConnectionResetError, http.client.BadStatusLine):
        return 0  # A TLS listener hung up on plain HTTP, which takes a running server.
    except OSError as error:
        raise Failure(f"no exporter answers on port {port}: {reason(error)}") from None
    finally:
        connection.close()
    if status not in _ALIVE:
        raise Failure(f"the exporter on port {port} answers {status}")
    return 0
