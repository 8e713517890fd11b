import { destination, pino, type Logger } from 'pino';

export type Log = Logger;

// Other properties of an error can hold a URL, a request body or a command's arguments.
const serializers = { err: (error: Error) => ({ type: error.name, message: error.message, stack: error.stack }) };

export async function createLog(level: string, readable: boolean): Promise<Log> {
  if (!readable) return pino({ level, serializers }, destination({ sync: false, maxLength: 2 ** 22 }));
  const { build } = await import('pino-pretty');
  return pino({ level, serializers }, build({ ignore: 'pid,hostname', singleLine: true, sync: true }));
}
