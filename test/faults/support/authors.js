import { inParallel, times, until } from '../../support/processes.js';
import { resultOf, startLoad } from './load.js';

const LANES = 6;
const UNANSWERED = ['503', 'refused', 'cut'];

/**
 * Creates, edits, deletes and blocks links without pause, and keeps a ledger of what each may now lead to: one thing
 * after an acknowledged change, and either after one that went unanswered. Two lanes ask for each alias at once.
 */
export async function startAuthors(t, apps, { mayUseCopy }) {
  const token = await apps[0].admin();
  const links = new Map();
  const faults = [];
  const counts = { acknowledged: 0, unanswered: 0 };
  let serial = 0;
  let claims = 0;

  const anyApp = () => apps[serial++ % apps.length];
  const newUrl = () => `https://example.com/${serial++}`;

  function isAcknowledged(result, expected, what) {
    counts[result === expected ? 'acknowledged' : 'unanswered']++;
    if (result !== expected && !UNANSWERED.includes(result)) faults.push(`${what} gave ${result}`);
    return result === expected;
  }

  async function claim(code) {
    const url = newUrl();
    const result = await resultOf(anyApp().post('', { body: { url, custom_short: code }, token }));
    if (result === '409' || !isAcknowledged(result, '201', `creating ${code}`)) return undefined;
    if (links.has(code)) faults.push(`${code} was given twice`);
    links.set(code, { code, now: [url], ever: [url] });
    return links.get(code);
  }

  async function change(link, outcome, expected, request) {
    link.ever.push(outcome);
    link.now.push(outcome);
    const isDone = isAcknowledged(await resultOf(request), expected, `changing ${link.code}`);
    if (isDone) link.now = [outcome];
    return isDone;
  }

  async function visit(link) {
    const result = await resultOf(anyApp().visit(link.code));
    const allowed = [...(mayUseCopy ? link.ever : link.now), ...UNANSWERED];
    if (!allowed.includes(result)) faults.push(`${link.code} led to ${result}, not ${link.now.join(' or ')}`);
  }

  const edit = (link, url = newUrl()) =>
    change(link, url, '200', anyApp().patch(`/links/${link.code}`, { body: { url }, token }));
  const remove = (link) => change(link, '410', '204', anyApp().delete(`/links/${link.code}`, { token }));
  const block = (link) => change(link, '403', '200', anyApp().post(`/admin/links/${link.code}/block`, { token }));
  const LIVES = [[], [edit], [edit, edit], [remove], [edit, block]];

  // A change that goes unanswered is tried again, as a client would.
  const lanes = times(LANES, () => ({ steps: [] }));
  const load = startLoad(t, LANES, async (_, at) => {
    const lane = lanes[at];
    if (lane.steps.length === 0) {
      const number = claims++ >> 1;
      // An alias from a while ago must still be taken, whichever master holds it now.
      if (links.has(`alias-${number - 10}`)) await claim(`alias-${number - 10}`);
      lane.link = await claim(`alias-${number}`);
      if (!lane.link) return false;
      lane.steps = [...LIVES[number % LIVES.length]];
    } else if (await lane.steps[0](lane.link)) {
      lane.steps.shift();
    } else {
      return false;
    }
    await visit(lane.link);
    return true;
  });

  async function listedCodes() {
    const codes = new Set();
    for (let cursor = ''; cursor !== null;) {
      const path = `/links?limit=100&cursor=${encodeURIComponent(cursor)}`;
      const page = await until(async () =>
        ((reply) => reply.status === 200 && reply.json)(await anyApp().get(path, { token })),
      );
      for (const { code } of page.items) codes.add(code);
      cursor = page.next_cursor;
    }
    return codes;
  }

  return {
    advance: load.advance,

    /** Every way in which the service broke its word, during the load or in the end. */
    async finish() {
      await load.stop();
      const listed = await listedCodes();
      await inParallel([...links.values()], LANES, async ({ code, now }) => {
        const result = await resultOf(anyApp().visit(code));
        if (!now.includes(result)) faults.push(`in the end ${code} led to ${result}, not ${now.join(' or ')}`);
        if (result.startsWith('https:') && !listed.has(code)) faults.push(`${code} is not listed`);
      });
      t.log(JSON.stringify({ links: links.size, ...counts }));
      return { faults, unanswered: counts.unanswered };
    },
  };
}
