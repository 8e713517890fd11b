import type { CreateBody, CreatedJson } from '../../links/schemas.ts';
import { api } from '../lib/api.ts';
import { MINUTE } from '../lib/format.ts';
import { changeInstance, instance } from '../lib/session.ts';

/** Creates a link, and notes the quota that is left with no further request. */
export async function createLink(body: CreateBody): Promise<CreatedJson> {
  // With its cookie gone, the create would succeed, and make a link that no account owns.
  if (instance.get()!.user) await api.get('/account');
  const link = await api.post<CreatedJson>('', { body });
  const quota = instance.get()!.create_quota;
  if (quota && link.rate_limit !== null) {
    const reset_at = new Date(Date.now() + link.rate_limit_reset! * MINUTE).toISOString();
    changeInstance({ create_quota: { ...quota, remaining: link.rate_limit, reset_at } });
  }
  return link;
}
