import type { ParameterizedContext } from 'koa';
import type { z } from 'zod';
import type { Client } from './client-address.ts';

export interface RequestState {
  requestId: string;
  client: Client;
  /** Both are names and values in turn, and are added when the reply is sent. */
  securityHeaders: string[];
  quotaHeaders: string[];
  /** The pattern that matched, for logs and metrics, which never hold a path. */
  route: string;
  /** A browser that is refused gets a page in place of JSON. */
  showsPages: boolean;
  /** For work that has waited: fails if the request's credential has been revoked, or its role changed, in the meantime. */
  confirmCaller: () => Promise<void> | undefined;
}

export type Context = ParameterizedContext<RequestState>;

export interface AccountCaller {
  kind: 'account';
  id: string;
  email: string;
  role: 'user' | 'admin';
  /** False for a self-registered account. */
  trusted: boolean;
}

/** Who sent a request. A `manager` holds the manage token of one anonymous link. */
export type Caller = { kind: 'stranger' } | { kind: 'manager'; linkId: string; code: string } | AccountCaller;

/** The least that a route asks for. `open` does not even read credentials; `credential` is an account or a manage token. */
export type Access = 'open' | 'anyone' | 'credential' | 'account' | 'admin';

export interface ApiRequest<Who = Caller, Query = unknown, Body = unknown> {
  ctx: Context;
  caller: Who;
  params: Record<string, string>;
  query: Query;
  body: Body;
}

interface RouteSpec<Needs extends Access, Query, Body, Reply> {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  /** Below `/api/v1`, with `:name` for a parameter. */
  path: string;
  summary: string;
  description?: string;
  access: Needs;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** `form`: the body may also be an HTML form. `file`: it is left unread in `ctx.req`, under any Content-Type. */
  accepts?: 'form' | 'file';
  /** Refuses a request from another site's page, even without a cookie. */
  sameSite?: true;
  /** Request headers that the route reads, each with its meaning. */
  headers?: Record<string, string>;
  /** 200 unless given. */
  status?: number;
  /** Those that the handler may set on `ctx` in its place. */
  otherStatuses?: number[];
  /** The JSON reply, or the media types of a reply that the handler puts on `ctx.body` itself. */
  response?: z.ZodType<Reply> | string[];
  /** Runs when the request is refused, by the handler or before it. */
  onRefusal?(ctx: Context, caller: Caller): Promise<unknown>;
  handle(
    request: ApiRequest<Needs extends 'account' | 'admin' ? AccountCaller : Caller, Query, Body>,
  ): Promise<NoInfer<Reply> | void> | NoInfer<Reply> | void;
}

export type Route = RouteSpec<Access, unknown, unknown, unknown>;

/** Declares an API route once, for routing, access, validation and the OpenAPI document. */
export const route = <Needs extends Access, Query, Body, Reply>(spec: RouteSpec<Needs, Query, Body, Reply>): Route =>
  spec as Route;

export const isAdmin = (caller: Caller): boolean => caller.kind === 'account' && caller.role === 'admin';
