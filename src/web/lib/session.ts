import type { InstanceJson } from '../../accounts/schemas.ts';
import { api, isUnauthorized, refusals } from './api.ts';
import { navigate } from './router.ts';
import { createStore } from './store.ts';

export const instance = createStore<InstanceJson | undefined>(undefined);

/** For screens, which are shown only once the instance is known. */
export const useInstance = (): InstanceJson => instance.use()!;

export const changeInstance = (changes: Partial<InstanceJson>): void =>
  instance.set({ ...instance.get()!, ...changes });

const endSession = () => {
  if (instance.get()?.user) changeInstance({ user: null });
};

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
