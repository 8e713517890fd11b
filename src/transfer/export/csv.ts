import { createdAtOf, statusOf, type Link } from '../../links/link.ts';
import { isoTime } from '../../platform/time.ts';
import type { Needs } from '../needs.ts';
import { defused } from '../spreadsheet.ts';
import { mappedAhead } from './ahead.ts';

// The byte-order mark is how Excel knows UTF-8.
const HEADER =
  '\ufeffshort_url,code,domain,url,title,tags,status,clicks,created_at,start_at,expire_at,max_clicks,used_clicks,' +
  'has_password,forward_query,redirect_status,public_stats,expired_url,rules\r\n';

function text(value: string | null | undefined): string {
  if (!value) return '';
  const cell = defused(value);
  return /[",;]|^ | $/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

const time = (value: number | undefined) => (value === undefined ? '' : isoTime(value));
const tagList = (tags: string[]) => (tags.some((tag) => /[|[]/.test(tag)) ? JSON.stringify(tags) : tags.join('|'));

export async function* csvOf({ domains, stats }: Needs, runs: AsyncIterable<Link[]>, withDeleted: boolean) {
  function rowOf(link: Link, counted: number, now: number): string {
    const { host, shortUrl } = domains.addressOf(link);
    return (
      `${text(shortUrl)},${text(link.code)},${text(host)},${text(link.url)},${text(link.title)},` +
      `${text(link.tags && tagList(link.tags))},${statusOf(link, now)},${counted + (link.importedClicks ?? 0)},` +
      `${isoTime(createdAtOf(link.id))},${time(link.startAt)},${time(link.expireAt)},` +
      `${link.maxClicks ?? ''},${link.usedClicks ?? ''},${link.passwordHash !== undefined},` +
      `${link.forwardQuery ?? false},${link.redirectStatus ?? 302},${link.publicStats ?? false},` +
      `${text(link.expiredUrl)},${text(link.rules && JSON.stringify(link.rules))}\r\n`
    );
  }

  yield HEADER;
  yield* mappedAhead(runs, async (run) => {
    const links = withDeleted ? run : run.filter((link) => link.deletedAt === undefined);
    const [counted] = await Promise.all([stats.totals(links), domains.sync()]);
    const now = Date.now();
    return links.map((link, at) => rowOf(link, counted[at]!, now)).join('');
  });
}
