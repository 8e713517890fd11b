import type { DomainJson } from '../../links/schemas.ts';
import { api, type PageJson } from '../lib/api.ts';
import { useLoad } from '../lib/load.ts';
import { useInstance } from '../lib/session.ts';
import type { Choices } from '../ui/form.tsx';

/** The domains that a link can be on. The default is first, and its value is empty. */
export function useDomainChoices(): Choices {
  const { base_url } = useInstance();
  const others =
    useLoad(() => api.get<PageJson<DomainJson>>('/domains', { query: { limit: '1000' } }), []).data?.items ?? [];
  return [['', new URL(base_url).host], ...others.map(({ host }): Choices[number] => [host, host])];
}
