export const METRICS = { METRICS_TOKEN: 'scrape-me' };

/** An instance's samples, by name and labels without the prefix, such as `requests_total{route="visit",status="302"}`. */
export async function metricsOf(app) {
  const { status, text } = await app.send('GET', '/metrics', { token: METRICS.METRICS_TOKEN, agent: false });
  if (status !== 200) throw new Error(`/metrics gave ${status}: ${text}`);
  return Object.fromEntries(
    [...text.matchAll(/^shorthop_(.+) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]),
  );
}

export const REDIRECTS = 'requests_total{route="visit",status="302"}';
