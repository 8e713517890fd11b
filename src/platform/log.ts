import { isMainThread } from 'node:worker_threads';
import { destination, pino, type DestinationStream, type Logger } from 'pino';

export type Log = Logger;

// Other properties of an error can hold a URL, a request body or a command's arguments.
const serializers = { err: (error: Error) => ({ type: error.name, message: error.message, stack: error.stack }) };

/** Lines leave in groups, as a write for each would cost a busy process a tenth of its time. */
function groupedOutput(): DestinationStream {
  const output = destination({ sync: false, minLength: 2 ** 13, maxLength: 2 ** 22 });
  let timer: NodeJS.Timeout | undefined;
  function flush() {
    timer = undefined;
    output.flush();
  }
  return {
    write(line) {
      output.write(line);
      timer ??= setTimeout(flush, 20).unref();
    },
  };
}

export async function createLog(level: string, readable: boolean): Promise<Log> {
  // Only the main thread's buffer is flushed at exit.
  if (!readable) return pino({ level, serializers }, isMainThread ? groupedOutput() : destination({ sync: true }));
  const { build } = await import('pino-pretty');
  return pino({ level, serializers }, build({ ignore: 'pid,hostname', singleLine: true, sync: true }));
}
