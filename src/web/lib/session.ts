import type { InstanceJson } from '../../accounts/schemas.ts';
import { toast } from '../ui/toast.tsx';
import { api, isUnauthorized, refusals } from './api.ts';
import { navigate } from './router.ts';
import { createStore } from './store.ts';

export const instance = createStore<InstanceJson | undefined>(undefined);

/** For screens, which are shown only once the instance is known. */
export const useInstance = (): InstanceJson => instance.use()!;

export const changeInstance = (changes: Partial<InstanceJson>): void =>
  instance.set({ ...instance.get()!, ...changes });

function endSession() {
  if (!instance.get()?.user) return;
  changeInstance({ user: null });
  toast('You have been signed out, so any change under way was not saved.', { failed: true });
}

export async function loadInstance(): Promise<InstanceJson> {
  refusals.addEventListener('unauthorized', endSession);
  const read = () => api.get<InstanceJson>('/instance');
  // The server clears a stale cookie as it refuses it.
  const known = await read().catch((error: unknown) => (isUnauthorized(error) ? read() : Promise.reject(error)));
  instance.set(known);
  return known;
}

export async function signOut(): Promise<void> {
  await api.post('/account/logout');
  await loadInstance();
  navigate('app');
}
