"""Messages between the judge and its fork server: marshalled data, with file descriptors attached."""

import _socket
import marshal
import os
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_MAX_FDS = 8
_HEADER_BYTES = 8


def send(channel: _socket.socket, message: "Any", fds: "Sequence[int]" = ()) -> None:
    body = marshal.dumps(message)
    data = len(body).to_bytes(_HEADER_BYTES) + body
    sent = 0
    if fds:
        sent = channel.sendmsg([data], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack(f"{len(fds)}i", *fds))])
    if sent < len(data):
        channel.sendall(data[sent:])


def receive(channel: _socket.socket) -> "tuple[Any, list[int]]":
    """The next message and its descriptors. Raises EOFError once the other side has closed the socket."""
    try:
        header, attached, _, _ = channel.recvmsg(_HEADER_BYTES, _socket.CMSG_SPACE(4 * _MAX_FDS), _socket.MSG_WAITALL)
        fds = [fd for _, _, data in attached for (fd,) in struct.iter_unpack("i", data)]
        for fd in fds:
            os.set_inheritable(fd, False)
        if len(header) < _HEADER_BYTES:
            raise EOFError
        parts, missing = [], int.from_bytes(header)
        while missing:
            parts.append(channel.recv(missing, _socket.MSG_WAITALL))
            if not parts[-1]:
                raise EOFError
            missing -= len(parts[-1])
    except ConnectionError as error:
        raise EOFError from error
    return marshal.loads(b"".join(parts)), fds
