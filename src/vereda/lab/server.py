"""Serving the lab on this machine alone."""

import errno
import socket

import uvicorn

from vereda.core.errors import InputError
from vereda.lab.app import create_app

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """Claim `port`, or any free one for 0. Connections wait here until the server runs."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "is already in use" if error.errno == errno.EADDRINUSE else "cannot be opened"
        raise InputError(
            "Port {port} {cause}. Choose another with --port, or --port 0 for any free one.",
            code="port_unavailable",
            port=port,
            cause=cause,
        ) from error


def address_of(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/"


def create_server() -> uvicorn.Server:
    """Start it with `.run([listener])`."""
    return uvicorn.Server(uvicorn.Config(create_app(), log_level="warning", ws="none"))
