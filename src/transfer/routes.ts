import type { Route } from '../platform/http/route.ts';

export function transferRoutes(_needs: object): Route[] {
  return [];
}
