export interface Link {
  send(message: object): void;
  close(): void;
}

export interface LinkEvents {
  opened(): void;
  message(text: string): void;
  /** Also when it never opened. */
  closed(): void;
}

/** A WebSocket over a Unix socket. */
export function connectSocket(path: string, events: LinkEvents): Link {
  const socket = new WebSocket(`ws+unix://${path}`);
  socket.onopen = () => events.opened();
  socket.onmessage = ({ data }) => events.message(String(data));
  socket.onclose = () => events.closed();
  return {
    send(message) {
      if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
    },
    close() {
      socket.onclose = null;
      socket.close();
    },
  };
}
