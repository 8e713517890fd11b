import { tuneHeap } from './heap.ts';

const onLoaded = tuneHeap();
const [{ runChild }, { startServing }] = await Promise.all([import('./child.ts'), import('../serving.ts')]);

// node:cluster ends this process as soon as its primary is gone.
await runChild({ events: process, post: (message) => process.send!(message, () => {}) }, (...needs) =>
  startServing(...needs).finally(onLoaded),
);
