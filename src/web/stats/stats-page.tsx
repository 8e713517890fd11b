import { useEffect } from 'preact/hooks';
import type { StatsJson } from '../../clicks/schemas.ts';
import type { LinkJson } from '../../links/schemas.ts';
import { check, readKeptLinks } from '../front/kept-links.ts';
import { api, problemOf } from '../lib/api.ts';
import { plural } from '../lib/format.ts';
import { markChanged, useEdition, useLoad, useOnReturn } from '../lib/load.ts';
import { place } from '../lib/router.ts';
import { instance, useInstance } from '../lib/session.ts';
import { linkPath, statsHref, withoutScheme, type LinkName } from '../links/address.ts';
import { openEditLink } from '../links/link-form.tsx';
import { Destination, LinkFacts, SiteMark, StatusBadge } from '../links/link-row.tsx';
import { showQrCode } from '../links/qr-dialog.tsx';
import { CopyButton, copyText } from '../ui/copy.tsx';
import { Icon } from '../ui/icon.tsx';
import { Ago, DeadEnd, useTitle } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { attempt, toast } from '../ui/toast.tsx';
import { Breakdowns } from './breakdowns.tsx';
import { downloadCsv } from './csv.ts';
import { longDay } from './labels.ts';
import { Overview } from './overview.tsx';
import { RangePicker, TIME_ZONE, useRange } from './range.tsx';

const REFRESH_MS = 20_000;

/** The link itself is known only to those who control it; anyone else gets public stats or none. */
interface Access {
  link?: LinkJson;
  token?: string;
}

const isOutOfReach = (error: unknown) => [401, 404].includes(problemOf(error)?.status ?? 0);

async function accessTo(name: LinkName): Promise<Access> {
  const kept = readKeptLinks().find(({ link }) => link.code === name.code && !name.domain);
  const link = kept && (await check(kept));
  if (link) return { link, token: kept.token };
  if (!instance.get()?.user) return {};
  return api.get<LinkJson>(linkPath(name)).then(
    (own) => ({ link: own }),
    (error: unknown) => (isOutOfReach(error) ? {} : Promise.reject(error)),
  );
}

async function share(link: LinkJson) {
  await copyText(`${instance.get()!.base_url}/${statsHref(link)}`);
  toast('Copied the address of the public stats page.');
}

function Heading({ link, shortUrl }: { link?: LinkJson; shortUrl: string }) {
  const name = link?.custom_short ?? withoutScheme(decodeURI(shortUrl));
  useTitle(`Stats of ${name}`);
  return (
    <div class="stats-name grow">
      {link && <SiteMark url={link.url} />}
      <div class="grow">
        <div class="line">
          <h1>{name}</h1>
          <CopyButton text={shortUrl} label="Copy link" />
          {link && <StatusBadge link={link} />}
        </div>
        <div class="line facts">
          {link?.title && <span class="clip">{link.title}</span>}
          {link ? <Destination url={link.url} /> : 'Public stats'}
          {link && <LinkFacts link={link} />}
        </div>
      </div>
    </div>
  );
}

const Tools = ({ link, canEdit }: { link: LinkJson; canEdit: boolean }) => (
  <div class="cluster">
    {link.public_stats && (
      <button class="button" onClick={() => attempt(() => share(link))}>
        <Icon name="globe" /> Share
      </button>
    )}
    <button class="button" onClick={() => showQrCode(link)}>
      <Icon name="qr" /> QR code
    </button>
    {canEdit && (
      <button class="button" onClick={() => openEditLink(link)}>
        <Icon name="edit" /> Edit
      </button>
    )}
  </div>
);

/** Says, where it shows, why the breakdowns add up to another number than the chart. */
const Coverage = ({ stats: { range_clicks, breakdown_range: kept } }: { stats: StatsJson }) =>
  kept.clicks === range_clicks ? null : (
    <p class="hint">
      Breakdowns are kept by UTC day, so those below are of the {plural(kept.clicks, 'click')} from {longDay(kept.from)}{' '}
      to {longDay(kept.to)} in UTC.
    </p>
  );

const Notes = ({ stats: { tz, from, detail_since } }: { stats: StatsJson }) => (
  <p class="hint">
    Bots never count as clicks. The chart of clicks and the time of day are in your time zone, {tz}. Unique visitors are
    an estimate for each UTC day, added up.
    {from < detail_since && ` Days before ${longDay(detail_since)} keep only their number of clicks, by UTC day.`}
  </p>
);

function Dashboard({ name, link, token }: Access & { name: LinkName }) {
  const { user } = useInstance();
  const range = useRange();
  const path = linkPath(name, '/stats', { from: range.from, to: range.to, tz: TIME_ZONE });
  const stats = useLoad((signal) => api.get<StatsJson>(path, { token, signal }), [path, token]);
  const isRefused = isOutOfReach(stats.error);
  const shortUrl = link?.short_url ?? stats.data?.short_url;
  useOnReturn(stats.reload);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || isRefused || stats.reload(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [isRefused]);
  // New clicks use up a limit, which the heading shows.
  useEffect(() => {
    if (link?.max_clicks && stats.data && stats.data.total_clicks !== link.clicks) markChanged();
  }, [stats.data?.total_clicks]);

  if (isRefused) {
    return (
      <DeadEnd title="No stats to show">
        This link does not exist, or its stats are private.{!user && ' If it is yours, sign in.'}
      </DeadEnd>
    );
  }
  return (
    <div class="stack">
      <div class="page-head">
        {shortUrl && <Heading link={link} shortUrl={shortUrl} />}
        {link && <Tools link={link} canEdit={!token && !link.deleted_at} />}
      </div>
      <div class="toolbar">
        <RangePicker {...range} />
        <span class="hint grow wide-only">
          {stats.data?.last_click_at && (
            <>
              Last click <Ago time={stats.data.last_click_at} />
            </>
          )}
        </span>
        <button class="button last" disabled={!stats.data} onClick={() => attempt(() => downloadCsv(stats.data!))}>
          <Icon name="download" /> CSV
        </button>
      </div>
      <Loaded from={stats}>
        {(data) => (
          <>
            <Overview stats={data} />
            <Coverage stats={data} />
            <Breakdowns stats={data} />
            <Notes stats={data} />
          </>
        )}
      </Loaded>
    </div>
  );
}

export function StatsPage() {
  const { path, query } = place.use();
  const access = useLoad(async () => {
    const name = { code: decodeURIComponent(path.slice('app/stats/'.length)), domain: query.domain ?? null };
    return { name, ...(await accessTo(name)) };
  }, [query.domain, useEdition()]);
  return <Loaded from={access}>{(known) => <Dashboard {...known} />}</Loaded>;
}
