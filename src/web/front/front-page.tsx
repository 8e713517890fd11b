import { useState } from 'preact/hooks';
import type { InstanceJson } from '../../accounts/schemas.ts';
import type { CreatedJson } from '../../links/schemas.ts';
import { formatNumber, formatTime, fromNow, plural } from '../lib/format.ts';
import { useInstance } from '../lib/session.ts';
import { qrUrl, statsHref } from '../links/address.ts';
import { createLink } from '../links/create.ts';
import { AliasField, ExpiryField, expiryFrom } from '../links/fields.tsx';
import { showQrCode } from '../links/qr-dialog.tsx';
import { CopyButton } from '../ui/copy.tsx';
import { Form, Submit, UrlInput, type Values } from '../ui/form.tsx';
import { Icon } from '../ui/icon.tsx';
import { useTitle } from '../ui/page.tsx';
import { keep } from './kept-links.ts';
import { KeptList } from './kept-list.tsx';

function quotaText({ limit, remaining, reset_at }: NonNullable<InstanceJson['create_quota']>): string {
  const isFull = remaining === limit || Date.parse(reset_at) <= Date.now();
  const left = `${formatNumber(isFull ? limit : remaining)} of ${plural(limit, 'link')} left`;
  return isFull ? `${left}.` : `${left}. Resets ${fromNow(reset_at)}.`;
}

const Result = ({ link }: { link: CreatedJson }) => (
  <section class="card result" aria-label="Your short link">
    <img src={qrUrl(link)} alt={`QR code of ${link.custom_short}`} width={116} height={116} />
    <div>
      <a class="short" href={link.short_url} target="_blank" rel="noreferrer">
        {link.custom_short}
      </a>
      <p class="soft">
        {link.expire_at
          ? `Expires ${fromNow(link.expire_at)}, on ${formatTime(link.expire_at)}.`
          : 'This link never expires.'}
      </p>
      <div class="cluster">
        <CopyButton prominent text={link.short_url} label="Copy link" />
        <button class="button" onClick={() => showQrCode(link)}>
          <Icon name="qr" /> QR code
        </button>
        <a class="button" href={statsHref(link)}>
          <Icon name="chart" /> Stats
        </a>
      </div>
    </div>
  </section>
);

function ShortenForm({ isFirst, onCreated }: { isFirst: boolean; onCreated: (link: CreatedJson) => void }) {
  const { create_quota: quota } = useInstance();
  async function shorten(values: Values) {
    const link = await createLink({
      url: values.text('url'),
      custom_short: values.text('custom_short').trim(),
      ...expiryFrom(values),
    });
    if (link.manage_token) keep(link, link.manage_token);
    onCreated(link);
  }
  return (
    <Form class="card stack shorten" onSubmit={shorten}>
      <UrlInput name="url" label="Long URL" placeholder="Paste a long URL" required autofocus={isFirst} />
      <div class="pair">
        <AliasField />
        <ExpiryField />
      </div>
      <div class="actions">
        {quota && <p class="hint">{quotaText(quota)}</p>}
        <Submit>Shorten</Submit>
      </div>
    </Form>
  );
}

export function FrontPage() {
  const { user, allow_anonymous } = useInstance();
  const [made, setMade] = useState<{ count: number; last?: CreatedJson }>({ count: 0 });
  const { count, last } = made;
  useTitle('Shorten a link');

  return (
    <div class="front">
      <div class="hero">
        <h1>Long links, short hops</h1>
        <p class="soft">Paste a URL to get a short link, a QR code and click stats.</p>
      </div>
      <div>
        {user || allow_anonymous ? (
          <ShortenForm
            key={count}
            isFirst={count === 0}
            onCreated={(link) => setMade({ count: count + 1, last: link })}
          />
        ) : (
          <div class="card empty">
            <strong>Making links here needs an account</strong>
            <a class="button primary" href="app">
              Sign in to shorten
            </a>
          </div>
        )}
        <div aria-live="polite">{last && <Result key={count} link={last} />}</div>
      </div>
      <KeptList onDeleted={(token) => token === last?.manage_token && setMade({ count })} />
    </div>
  );
}
