"""`probe`: a container's health check, which has to work without the credentials that every route may need."""

import argparse
import http.client

from htcondor_exporter.errors import Failure, UsageError, reason


def run(args: argparse.Namespace) -> int:
    if not 0 < args.port < 65536:
        raise UsageError("--port must be from 1 to 65535")
    connection = http.client.HTTPConnection("127.0.0.1", args.port, timeout=5)
    try:
        connection.request("GET", "/-/healthy")
        status = connection.getresponse().status
    except (ConnectionResetError, http.client.BadStatusLine):
        return 0  # A TLS listener hung up on plain HTTP, which takes a running server.
    except OSError as error:
        raise Failure(f"no exporter answers on port {args.port}: {reason(error)}") from None
    finally:
        connection.close()
    if status not in (200, 401):
        raise Failure(f"the exporter on port {args.port} answers {status}")
    return 0
