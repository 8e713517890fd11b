import { startServing } from '../serving.ts';
import { runChild } from './child.ts';

// node:cluster ends this process as soon as its primary is gone.
await runChild({ events: process, post: (message) => process.send!(message, () => {}) }, startServing);
