import type { ComponentChildren } from 'preact';
import type { LinkJson } from '../../links/schemas.ts';
import { formatCompact, formatDate, formatNumber, formatTime, fromNow } from '../lib/format.ts';
import { changeQuery, navigate } from '../lib/router.ts';
import { CopyButton } from '../ui/copy.tsx';
import { Icon, type IconName } from '../ui/icon.tsx';
import { Menu, type MenuItem } from '../ui/menu.tsx';
import { statsHref, withoutScheme } from './address.ts';
import { showQrCode } from './qr-dialog.tsx';

export const STATUS_LABELS: Record<LinkJson['status'], string> = {
  active: 'Active',
  scheduled: 'Scheduled',
  expired: 'Expired',
  exhausted: 'Used up',
  blocked: 'Blocked',
  deleted: 'Deleted',
};

/** A link can expire while it is on show, or in the browser's own list. */
export function StatusBadge({ link: { status, expire_at } }: { link: LinkJson }) {
  const now = status === 'active' && expire_at && Date.parse(expire_at) <= Date.now() ? 'expired' : status;
  return now === 'active' ? null : <span class={`badge ${now}`}>{STATUS_LABELS[now]}</span>;
}

/** Stands in for the site's icon, which would be a request to another host. */
export function SiteMark({ url }: { url: string }) {
  const host = new URL(url).hostname;
  const name = host.replace(/^www\./, '');
  let hue = 0;
  for (const letter of name) hue = (hue * 31 + letter.charCodeAt(0)) % 360;
  return <span class="initial site" data-initial={name[0]} style={{ '--hue': hue }} />;
}

const Fact = ({ icon, title, children }: { icon: IconName; title?: string; children: ComponentChildren }) => (
  <span class="fact" title={title}>
    <Icon name={icon} />
    {children}
  </span>
);

export function LinkFacts({ link }: { link: LinkJson }) {
  const { start_at, expire_at, clicks_left } = link;
  return (
    <>
      {link.status === 'scheduled' && (
        <Fact icon="clock" title={formatTime(start_at!)}>
          Starts {fromNow(start_at!)}
        </Fact>
      )}
      {expire_at && (
        <Fact icon="clock" title={formatTime(expire_at)}>
          {Date.parse(expire_at) > Date.now() ? 'Expires' : 'Expired'} {fromNow(expire_at)}
        </Fact>
      )}
      {link.has_password && <Fact icon="lock">Password</Fact>}
      {clicks_left !== null && <Fact icon="eye">{formatNumber(clicks_left)} left</Fact>}
      {link.rules.length > 0 && <Fact icon="split">Rules</Fact>}
      {link.public_stats && <Fact icon="globe">Public stats</Fact>}
    </>
  );
}

export const Destination = ({ url }: { url: string }) => (
  <span class="destination" title={url}>
    <Icon name="arrow" />
    <span class="clip">{withoutScheme(url)}</span>
  </span>
);

const SHOWN_TAGS = 3;

const Tags = ({ tags }: { tags: string[] }) => (
  <div class="cluster tags">
    {tags.slice(0, SHOWN_TAGS).map((tag) => (
      <button class="badge clip" title="Show links with this tag" onClick={() => changeQuery({ tag })}>
        {tag}
      </button>
    ))}
    {tags.length > SHOWN_TAGS && (
      <span class="hint" title={tags.slice(SHOWN_TAGS).join(', ')}>
        +{tags.length - SHOWN_TAGS}
      </span>
    )}
  </div>
);

/** None of these opens the short URL, so none counts as a click. */
export const sharingItems = (link: LinkJson): MenuItem[] => [
  { icon: 'chart', label: 'Stats', run: () => navigate(statsHref(link)) },
  { icon: 'qr', label: 'QR code', run: () => showQrCode(link) },
  { icon: 'eye', label: 'Preview page', run: () => open(`${link.short_url}+`, '_blank', 'noreferrer') },
];

interface RowProps {
  link: LinkJson;
  actions: (MenuItem | false)[];
  /** Goes before everything else in the row. */
  children?: ComponentChildren;
}

export const LinkRow = ({ link, actions, children }: RowProps) => (
  <li class="link-row">
    {children}
    <SiteMark url={link.url} />
    <div class="grow">
      <div class="line">
        <a class="short" href={statsHref(link)} title={link.short_url}>
          <span class={link.domain ? 'clip prefix' : 'clip prefix usual'}>
            {link.custom_short.slice(0, -link.code.length)}
          </span>
          <span class="clip">{link.code}</span>
        </a>
        <CopyButton text={link.short_url} label="Copy link" />
        <StatusBadge link={link} />
        {link.title && <span class="clip title">{link.title}</span>}
      </div>
      <div class="line facts">
        <Destination url={link.url} />
        <time class="fact created" dateTime={link.created_at} title={`Created ${formatTime(link.created_at)}`}>
          {formatDate(link.created_at)}
        </time>
        <LinkFacts link={link} />
      </div>
    </div>
    {link.tags.length > 0 && <Tags tags={link.tags} />}
    <a class="button small clicks" href={statsHref(link)}>
      <Icon name="chart" />
      {formatCompact(link.clicks)} <span class="unit">{link.clicks === 1 ? 'click' : 'clicks'}</span>
    </a>
    <Menu label={`Actions for ${link.code}`} items={actions} />
  </li>
);
