import { hash } from 'node:crypto';
import { z } from 'zod';
import type { Settings } from '../platform/settings.ts';
import { SECOND } from '../platform/time.ts';

const stats = z.record(z.string(), z.number()).refine((counts) => 'malicious' in counts);
const urlReply = z.object({
  data: z.object({ id: z.string().optional(), attributes: z.object({ last_analysis_stats: stats.optional() }) }),
});
const submitReply = z.object({ data: z.object({ id: z.string() }) });
const analysisReply = z.object({
  data: z.object({ attributes: z.object({ status: z.string(), stats: z.record(z.string(), z.number()).optional() }) }),
  meta: z.object({ url_info: z.object({ id: z.string() }).optional() }).optional(),
});

export interface Finding {
  /** How many engines call the URL malicious. */
  engines: number;
  reportUrl: string;
}

function findingOf(url: string, counts: Record<string, number> = {}, id = ''): Finding | undefined {
  // A URL that was submitted but not yet analysed is known, with no engine's verdict.
  if (!Object.values(counts).some((count) => count > 0)) return undefined;
  const reportId = /^[\da-f]{64}$/.test(id) ? id : hash('sha256', url);
  return { engines: counts.malicious ?? 0, reportUrl: `https://www.virustotal.com/gui/url/${reportId}` };
}

export type VirusTotal = ReturnType<typeof createVirusTotal>;

/** API v3. Each method is one request, and throws on a time-out, an error status or a body of another shape. */
export function createVirusTotal({ VIRUSTOTAL_URL, VIRUSTOTAL_API_KEY = '', VT_TIMEOUT_SECONDS }: Settings) {
  /** Undefined for a 404. */
  async function request<Reply>(
    path: string,
    schema: z.ZodType<Reply>,
    form?: Record<string, string>,
  ): Promise<Reply | undefined> {
    const response = await fetch(VIRUSTOTAL_URL.replace(/\/+$/, '') + path, {
      headers: { 'x-apikey': VIRUSTOTAL_API_KEY, accept: 'application/json' },
      ...(form && { method: 'POST', body: new URLSearchParams(form) }),
      redirect: 'error',
      signal: AbortSignal.timeout(Math.ceil(VT_TIMEOUT_SECONDS * SECOND)),
    });
    if (!response.ok) {
      await response.body?.cancel();
      if (response.status === 404) return undefined;
      throw new Error(
        `VirusTotal answered ${response.status}${response.status === 401 ? '; check VIRUSTOTAL_API_KEY' : ''}`,
      );
    }
    // The parser's own message would quote the body, which holds the URL.
    const reply = schema.safeParse(await response.json().catch(() => undefined));
    if (!reply.success) throw new Error('VirusTotal sent a body that could not be read');
    return reply.data;
  }

  return {
    /** Undefined for a URL with no verdict yet. */
    async lookUp(url: string): Promise<Finding | undefined> {
      const reply = await request(`/urls/${Buffer.from(url).toString('base64url')}`, urlReply);
      return findingOf(url, reply?.data.attributes.last_analysis_stats, reply?.data.id);
    },

    /** Gives the id of the analysis. */
    async submit(url: string): Promise<string> {
      const reply = await request('/urls', submitReply, { url });
      if (!reply) throw new Error('VirusTotal answered 404; check VIRUSTOTAL_URL');
      return reply.data.id;
    },

    /** Undefined while the analysis is under way. */
    async poll(url: string, analysisId: string): Promise<Finding | undefined> {
      const reply = await request(`/analyses/${encodeURIComponent(analysisId)}`, analysisReply);
      if (reply && reply.data.attributes.status !== 'completed') return undefined;
      const finding = findingOf(url, reply?.data.attributes.stats, reply?.meta?.url_info?.id);
      if (!finding) throw new Error('VirusTotal ended an analysis with no verdict');
      return finding;
    },
  };
}
