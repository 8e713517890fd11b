import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { problemSchema } from '../platform/http/problem-response.ts';
import type { Access, Route } from '../platform/http/route.ts';

const WHO: Record<Access, string> = {
  open: '',
  anyone: '',
  credential: "Needs the link's owner, an admin or its manage token.",
  account: 'Needs an account.',
  admin: 'Needs an admin.',
};

const textParameter = (place: string, name: string, more: object) => ({
  name,
  in: place,
  schema: { type: 'string' },
  ...more,
});

function tagOf(path: string): string {
  return path.startsWith('/admin') ? 'Admin' : /^\/(account|instance)/.test(path) ? 'Account' : 'Links';
}

/** OpenAPI 3.1, from the same declarations that route and validate requests. */
export function openApiDocument(routes: Route[], serverUrl: string, version: string) {
  const schemas: Record<string, unknown> = {};

  function jsonSchema(schema: z.ZodType, io: 'input' | 'output') {
    const generated = JSON.stringify(z.toJSONSchema(z.object({ root: schema }), { io })).replaceAll(
      '#/$defs/',
      '#/components/schemas/',
    );
    const { $defs, properties } = JSON.parse(generated) as {
      $defs?: object;
      properties: { root: z.core.JSONSchema.ObjectSchema };
    };
    Object.assign(schemas, $defs);
    return properties.root;
  }

  function parametersOf({ path, query, headers = {} }: Route) {
    const { properties = {}, required = [] } = query ? jsonSchema(query, 'input') : {};
    return [
      ...Array.from(path.matchAll(/:(\w+)/g), ([, name]) => textParameter('path', name!, { required: true })),
      ...Object.entries(properties).map(([name, schema]) => ({
        name,
        in: 'query',
        required: required.includes(name),
        description: (schema as { description?: string }).description,
        schema,
      })),
      ...Object.entries(headers).map(([name, description]) => textParameter('header', name, { description })),
    ];
  }

  function requestBodyOf({ body, accepts }: Route) {
    if (accepts === 'file') return { required: true, content: { 'application/octet-stream': {} } };
    if (!body) return undefined;
    const schema = jsonSchema(body, 'input');
    return {
      required: Boolean(schema.required?.length),
      content: {
        'application/json': { schema },
        ...(accepts === 'form' && { 'application/x-www-form-urlencoded': { schema } }),
      },
    };
  }

  function operationOf(route: Route) {
    const { access, response, status = 200 } = route;
    const content = Array.isArray(response)
      ? Object.fromEntries(response.map((type) => [type, {}]))
      : response && { 'application/json': { schema: jsonSchema(response, 'output') } };
    return {
      tags: [tagOf(route.path)],
      operationId: `${route.method} ${route.path || 'links'}`
        .toLowerCase()
        .replace(/\W+(\w)/g, (_, letter: string) => letter.toUpperCase()),
      summary: route.summary,
      description: `${WHO[access]} ${route.description ?? ''}`.trim() || undefined,
      security: access === 'open' ? [] : access === 'anyone' ? [{}, { bearer: [] }] : [{ bearer: [] }],
      parameters: parametersOf(route),
      requestBody: requestBodyOf(route),
      responses: {
        ...Object.fromEntries(
          [status, ...(route.otherStatuses ?? [])].map((one) => [one, { description: STATUS_CODES[one], content }]),
        ),
        default: { $ref: '#/components/responses/Problem' },
      },
    };
  }

  const paths: Record<string, Record<string, unknown>> = {};
  for (const route of routes)
    (paths[`/api/v1${route.path.replace(/:(\w+)/g, '{$1}')}`] ??= {})[route.method.toLowerCase()] = operationOf(route);
  paths['/{code}'] = {
    get: {
      tags: ['Links'],
      operationId: 'visit',
      summary: 'Follow a link',
      parameters: [
        textParameter('path', 'code', { required: true }),
        textParameter('header', 'X-Link-Password', { description: 'For a link with a password' }),
      ],
      responses: {
        302: { description: 'The destination is in `Location`' },
        default: { $ref: '#/components/responses/Problem' },
      },
    },
  };

  return {
    openapi: '3.1.0',
    info: { title: 'Shorthop', version, license: { name: 'MIT', identifier: 'MIT' } },
    servers: [{ url: serverUrl }],
    paths,
    components: {
      responses: {
        Problem: {
          description: 'A refusal or failure (RFC 9457)',
          content: { 'application/problem+json': { schema: jsonSchema(problemSchema, 'output') } },
        },
      },
      schemas,
      securitySchemes: {
        bearer: { type: 'http', scheme: 'bearer', description: 'A JWT, an API key or a manage token' },
      },
    },
  };
}
