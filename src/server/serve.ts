import { tuneHeap } from './processes/heap.ts';
import { stopSignal } from './processes/lifecycle.ts';

/** Runs the service until SIGTERM or SIGINT. What must precede the loading of its modules is done here. */
export async function serve(): Promise<never> {
  const stopAsked = stopSignal();
  const onLoaded = tuneHeap();
  const { runPrimary } = await import('./processes/primary.ts');
  return runPrimary(stopAsked, onLoaded);
}
