import type { MetricsSnapshot } from '../../platform/metrics.ts';
import type { Settings } from '../../platform/settings.ts';

export interface Launch {
  settings: Settings;
  /** Whether the log is for a terminal. */
  readable: boolean;
}

/** What a child, which is a serving process or the background thread, can ask of the primary. */
export type PrimaryCalls = {
  launch(): Launch;
  /** With the reason, if it could not start. */
  started(failure?: string): void;
  sumMetrics(): Promise<MetricsSnapshot>;
};

export type ChildCalls = {
  ownMetrics(): Promise<MetricsSnapshot>;
  stop(): void;
};

export interface Port {
  events: { on(name: 'message', listener: (message: Message) => void): unknown };
  post(message: object): void;
}

type Calls = Record<string, (argument?: never) => unknown>;

interface Message {
  id: number;
  /** Absent in a reply. */
  name?: string;
  value?: unknown;
}

/** Answers the other side's calls, and gives a function that makes calls there. One to a side that has died never ends. */
export function openChannel<Ours extends Calls, Theirs extends Calls>(port: Port, ours: Ours) {
  const waiting = new Map<number, (value: never) => void>();
  let lastId = 0;

  async function receive({ id, name, value }: Message) {
    if (name) return port.post({ id, value: await ours[name]!(value as never) });
    waiting.get(id)!(value as never);
    waiting.delete(id);
  }
  port.events.on('message', (message: Message) => void receive(message));

  return <Name extends keyof Theirs>(name: Name, ...[value]: Parameters<Theirs[Name]>) =>
    new Promise<Awaited<ReturnType<Theirs[Name]>>>((resolve) => {
      waiting.set(++lastId, resolve);
      port.post({ id: lastId, name, value });
    });
}
