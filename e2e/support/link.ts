import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';

/** A loopback relay that can go down. A browser's offline switch alone leaves an open stream running. */
export async function startLink(target: string) {
  const { hostname, port } = new URL(target);
  const sockets = new Set<Socket>();
  let isUp = true;
  const server = createServer((socket) => {
    if (!isUp) return void socket.destroy();
    sockets.add(socket);
    pipeline(socket, connect(Number(port), hostname), socket, () => sockets.delete(socket));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  function down() {
    isUp = false;
    for (const socket of sockets) socket.destroy();
  }

  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    down,
    up: () => void (isUp = true),
    close() {
      down();
      server.close();
    },
  };
}
