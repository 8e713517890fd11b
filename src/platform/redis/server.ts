import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient, ErrorReply } from 'redis';
import { SECOND } from '../time.ts';
import { createDeadline } from './deadline.ts';
import { splitAddress, type Address } from './target.ts';

const RETRY_MS = 100;

/** One socket to one Redis server, opened again whenever it fails. A command is never sent twice. */
export interface Server {
  address: Address;
  isUp(): boolean;
  /** While the server is away, rejects at once with the reason. */
  send(command: string[]): Promise<unknown>;
  close(): void;
}

/** A command that opens each session. The server may refuse an optional one. */
export interface Greeting {
  command: string[];
  optional?: boolean;
}

interface Needs {
  scheme: string;
  greetings: Greeting[];
  /** Told the reason each time the server fails, and nothing when it is up or closed. */
  onChange?: (address: Address, failure?: Error) => void;
}

const OPTIONS = {
  RESP: 2,
  disableClientInfo: true,
  maintNotifications: 'disabled',
  disableOfflineQueue: true,
  commandsQueueMaxLength: 50_000,
  commandOptions: { timeout: undefined },
} as const;

const createBlank = () => createClient(OPTIONS);
type Client = ReturnType<typeof createBlank>;

// `createClient` builds a class of a thousand methods for each set of options; duplicates share one.
let blank: Client | undefined;

function socketOptions(address: Address, scheme: string) {
  if (scheme === 'unix') return { path: address, tls: false as const };
  const { host, port } = splitAddress(address);
  if (scheme === 'redis') return { host, port };
  return { host, port, tls: true as const, servername: isIP(host) ? undefined : host };
}

async function greet(client: Client, greetings: Greeting[]): Promise<void> {
  await client.connect();
  const replies = [...greetings, { command: ['PING'] }].map(({ command, optional }) =>
    client.sendCommand(command).catch((error: Error) => {
      // A server that cannot save refuses PING as it does writes, and still serves reads.
      const isHarmless = error instanceof ErrorReply && (optional || error.message.startsWith('MISCONF'));
      if (!isHarmless) throw error;
    }),
  );
  await Promise.all(replies);
}

export function openServer(address: Address, { scheme, greetings, onChange }: Needs): Server {
  const socket = { ...socketOptions(address, scheme), connectTimeout: SECOND, reconnectStrategy: false as const };
  let client: Client | undefined;
  let failure: Error | undefined;
  let isClosed = false;
  let endSession: (reason: Error) => void;
  let endFirstTry: () => void;
  const firstTry = new Promise<void>((resolve) => (endFirstTry = resolve));

  // A silent socket is given up, not waited on: what is queued behind a late reply would only pile up and run late.
  const inTime = createDeadline(() => endSession(new Error('no answer within 1 s')));

  /** Gives the reason why the session ended. */
  async function runSession(): Promise<Error> {
    const session = (blank ??= createBlank()).duplicate({ socket });
    const ended = new Promise<Error>((resolve) => session.on('error', (endSession = resolve)));
    const greeted = greet(session, greetings).catch((error: Error) => error);
    if (!(await inTime(Promise.race([greeted, ended])))) {
      client = session;
      endFirstTry();
      onChange?.(address);
    }
    const reason = await (client ? ended : Promise.race([ended, greeted]));
    client = undefined;
    failure = reason!;
    session.destroy();
    endFirstTry();
    return failure;
  }

  async function keepOpen() {
    while (!isClosed) {
      const reason = await runSession();
      onChange?.(address, isClosed ? undefined : reason);
      if (!isClosed) await sleep(RETRY_MS);
    }
  }

  function send(command: string[]): Promise<unknown> {
    if (client) return inTime(client.sendCommand(command));
    return failure ? Promise.reject(failure) : firstTry.then(() => send(command));
  }

  void keepOpen();
  return {
    address,
    send,
    isUp: () => client !== undefined,
    close() {
      isClosed = true;
      endSession(new Error('closed'));
      onChange?.(address);
    },
  };
}
