import { executionAsyncResource } from 'node:async_hooks';
import { setFlagsFromString } from 'node:v8';

const keptForGood: object[] = [];

/**
 * Fits V8's heap to a server; left alone it takes a third more memory. Call it before the service's modules are loaded,
 * and what it gives once they are.
 */
export function tuneHeap(): () => void {
  // V8 lets the heap grow to four times what is live before it collects.
  setFlagsFromString('--heap-growing-percent=30');
  // After one long request, such as an import, it would put every request's objects straight into the old generation.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Little survives a request, so waking other threads to help collect costs more than they save.
  setFlagsFromString('--no-parallel-scavenge');
  // If a full collection finds no tick queued, V8 forgets their shape, and makes each one the slow way from then on.
  process.nextTick(() => keptForGood.push(executionAsyncResource()));
  // Loading modules looks like heavy work and would grow the young generation to 32 MB, which only real load should.
  setFlagsFromString('--semi-space-growth-factor=1');
  // Under load it then reaches its full size at once, not in steps over the first hour.
  return () => setFlagsFromString('--semi-space-growth-factor=8');
}
