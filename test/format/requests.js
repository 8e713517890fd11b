import { ADMIN } from '../support/shorthop.js';

/** With a long retention, so that the sample's stats keep their detail as it ages. */
export const SAMPLE_SETTINGS = { ...ADMIN, BASE_URL: 'https://hop.example', ANALYTICS_RETENTION_DAYS: '3650' };

/** What changes with the time of asking, or may be reworded. */
const PASSING = new Set(['detail', 'expiry', 'detail_since', 'request_id', 'last_used_at']);

/** Sends one of a sample's requests, and gives the lasting part of its answer. */
export async function answerTo(app, { method = 'GET', path, ...more }) {
  const { status, location, json } = await app.send(method, path, more);
  return JSON.parse(
    JSON.stringify({ status, location, json }, (name, value) => (PASSING.has(name) ? undefined : value)),
  );
}
