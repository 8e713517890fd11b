import { parentPort } from 'node:worker_threads';
import { startBackground } from '../background.ts';
import { runChild } from './child.ts';

await runChild({ events: parentPort!, post: (message) => parentPort!.postMessage(message) }, startBackground);
