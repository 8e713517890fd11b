import { once } from 'node:events';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { StartError } from '../../platform/problem.ts';
import { SECOND } from '../../platform/time.ts';

/** A socket that serves nothing, and shows others that a process lives: the kernel closes it however that ends. */
export async function signOfLife(path: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(path), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    throw new StartError(`Cannot make a socket at ${path} (${code}). Set DATA_DIR to a folder on a local disk.`);
  });
  return server;
}

/** A connection, or nothing where no process listens. */
export async function reach(path: string): Promise<Socket | undefined> {
  const socket = connect(path).on('error', () => {});
  try {
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET'].includes((error as NodeJS.ErrnoException).code!)) return undefined;
    throw error;
  }
}

/** Sends Redis one word. Gives the start of its reply, which is empty if none comes. */
export async function tell(path: string, command: 'PING' | 'SHUTDOWN'): Promise<string> {
  const socket = await reach(path);
  if (!socket) return '';
  const reply = await new Promise<string>((resolve) => {
    socket.on('data', (bytes) => resolve(bytes.toString())).on('close', () => resolve(''));
    socket.setTimeout(SECOND, () => resolve('')).write(`${command}\r\n`);
  });
  socket.destroy();
  return reply;
}
