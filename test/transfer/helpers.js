export const lines = (...rows) => `${rows.join('\n')}\n`;
export const jsonLines = (...objects) => lines(...objects.map((object) => JSON.stringify(object)));
export const parseLines = (text) => text.trim().split('\n').filter(Boolean).map(JSON.parse);

export const countsIn = ({ created, skipped, failed }) => [created, skipped, failed];
export const problemsIn = ({ problems }) => problems.map(({ line, code }) => `${line} ${code}`);

/** Import, export and reading back, as one account. */
export function clientOf(app, token) {
  const send = (body, query = '', headers) => app.post(`/import?${query}`, { body, token, headers });
  const expectOk = (reply) => {
    if (reply.status !== 200) throw new Error(`Expected 200, got ${reply.status}: ${reply.text}`);
    return reply;
  };
  return {
    token,
    send,
    import: async (body, query) => expectOk(await send(body, query)).json,
    export: async (query = '') => expectOk(await app.get(`/export?${query}`, { token })).text,
    link: async (code, query = '') => (await app.get(`/links/${encodeURIComponent(code)}?${query}`, { token })).json,
    links: async () => (await app.get('/links?limit=1000', { token })).json.items,
  };
}
