import type { ReviewJson } from '../../abuse/schemas.ts';
import type { LinkJson } from '../../links/schemas.ts';
import type { PageJson } from '../lib/api.ts';
import { capitalize, plural } from '../lib/format.ts';
import { blockLink, clearLink } from '../links/actions.tsx';
import { statsHref } from '../links/address.ts';
import { Icon } from '../ui/icon.tsx';
import { Ago } from '../ui/page.tsx';
import { Paged, usePages } from '../ui/paged.tsx';
import { Empty } from '../ui/states.tsx';
import { openBlockDomain } from './blocklist.tsx';
import { banUser } from './users.tsx';

const BLOCKED_BY: Record<NonNullable<LinkJson['blocked_by']>, string> = {
  admin: 'Blocked by an admin',
  scanner: 'Blocked by the scanner',
  reports: 'Blocked by reports',
  domain: 'Domain is blocked',
  owner: 'Owner is blocked',
};

/** A harmful page can hide in a rule or a fallback, behind a harmless main destination. */
function destinationsOf({ url, expired_url, rules }: LinkJson): string[] {
  const ruled = rules.flatMap((rule) => rule.url ?? rule.split!.map((arm) => arm.url));
  return [...new Set([url, ...ruled, expired_url ?? url])];
}

function Case({ review }: { review: ReviewJson }) {
  const { link, owner_email: email, report_url } = review;
  return (
    <li class="card case stack">
      <div class="cluster">
        <a class="short" href={statsHref(link)}>
          {link.custom_short}
        </a>
        {link.blocked_by && <span class="badge blocked">{BLOCKED_BY[link.blocked_by]}</span>}
        {Object.entries(review.reasons).map(([reason, count]) => (
          <span class="badge expired">
            {capitalize(reason)} × {count}
          </span>
        ))}
      </div>
      <div>
        {link.title && <p>{link.title}</p>}
        {destinationsOf(link).map((url) => (
          <code class="secret">{url}</code>
        ))}
        <p class="hint">
          Queued <Ago time={review.queued_at} /> · {plural(review.count, 'report')} · {plural(link.clicks, 'click')} ·
          made {email ? `by ${email}` : 'anonymously'}
          {report_url && (
            <>
              {' · '}
              <a href={report_url} target="_blank" rel="noreferrer">
                Scanner's report
              </a>
            </>
          )}
        </p>
      </div>
      <div class="cluster">
        <button class="button small" onClick={() => clearLink(link)}>
          <Icon name="check" /> {link.blocked_by ? 'Unblock' : 'Dismiss reports'}
        </button>
        <button class="button small bad" onClick={() => blockLink(link)}>
          <Icon name="block" /> Block link
        </button>
        <button class="button small bad" onClick={() => openBlockDomain(new URL(link.url).hostname)}>
          <Icon name="globe" /> Block domain
        </button>
        {link.owner && email && (
          <button class="button small bad" onClick={() => banUser({ id: link.owner!, email })}>
            <Icon name="user" /> Disable owner
          </button>
        )}
      </div>
    </li>
  );
}

const AllClear = () => (
  <Empty icon="check" title="Nothing to review">
    <p>Links that visitors report, or the scanner flags, appear here.</p>
  </Empty>
);

export const ReviewQueue = () => (
  <Paged pages={usePages<PageJson<ReviewJson>>('/admin/reports')} empty={<AllClear />}>
    {(reviews) => (
      <ul class="stack">
        {reviews.map((review) => (
          <Case key={review.link.short_url} review={review} />
        ))}
      </ul>
    )}
  </Paged>
);
