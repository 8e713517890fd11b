import { parentPort, workerData } from 'node:worker_threads';
import { createLog } from '../platform/log.ts';
import type { Settings } from '../platform/settings.ts';
import { runBackground } from './background.ts';

const { settings, readable } = workerData as { settings: Settings; readable: boolean };
const stop = new AbortController();
parentPort!.once('message', () => stop.abort());
await runBackground(settings, await createLog(settings.LOG_LEVEL, readable), stop.signal);
