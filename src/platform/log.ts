import { isMainThread } from 'node:worker_threads';
import { destination, pino, type DestinationStream, type Logger } from 'pino';

export type Log = Logger;

// Other properties of an error can hold a URL, a request body or a command's arguments.
const serializers = { err: (error: Error) => ({ type: error.name, message: error.message, stack: error.stack }) };

/** Lines leave in groups, as a write for each would cost a busy process a tenth of its time. */
function groupedOutput(): DestinationStream {
  const output = destination({ sync: false, maxWrite: 2 ** 18, maxLength: 2 ** 22 });
  const lines: string[] = [];
  const flush = () => lines.length > 0 && output.write(lines.splice(0).join(''));
  // Ahead of the library's own listener, which writes out what it holds.
  process.prependListener('exit', flush);
  return {
    write(line) {
      if (lines.push(line) === 1) setTimeout(flush, 25).unref();
    },
  };
}

export async function createLog(level: string, readable: boolean): Promise<Log> {
  // Only the main thread's buffer is flushed at exit.
  if (!readable) return pino({ level, serializers }, isMainThread ? groupedOutput() : destination({ sync: true }));
  const { build } = await import('pino-pretty');
  return pino({ level, serializers }, build({ ignore: 'pid,hostname', singleLine: true, sync: true }));
}
