import { useState } from 'preact/hooks';
import type { LinkJson } from '../../links/schemas.ts';
import { send } from '../lib/api.ts';
import { formatTime, fromNow } from '../lib/format.ts';
import { saveFile } from '../lib/save-file.ts';
import { DialogForm, openDialog } from '../ui/dialog.tsx';
import { Select, type Values } from '../ui/form.tsx';
import { Notice } from '../ui/states.tsx';
import { linkPath, qrUrl } from './address.ts';

async function download(link: LinkJson, format: string) {
  const response = await send('GET', linkPath(link, '/qr', { format, size: 1024 }));
  saveFile(`${link.code}-qr.${format}`, await response.blob());
}

function askBeforeDownload(link: LinkJson, expireAt: string, format: string) {
  const verb = Date.parse(expireAt) > Date.now() ? 'expires' : 'expired';
  openDialog(
    `This link ${verb} ${fromNow(expireAt)}`,
    <DialogForm action="Download anyway" onSubmit={() => download(link, format)}>
      <Notice tone="warn">
        A printed QR code cannot be changed, and this one does not open its page after {formatTime(expireAt)}.
      </Notice>
      <p class="soft">
        {link.owner
          ? 'For print, edit the link first so that it never expires.'
          : 'For print, sign in and make a link that never expires.'}
      </p>
    </DialogForm>,
  );
}

function QrCode({ link }: { link: LinkJson }) {
  const [failed, setFailed] = useState(false);
  async function submit(values: Values) {
    if (link.expire_at) askBeforeDownload(link, link.expire_at, values.text('format'));
    else await download(link, values.text('format'));
  }
  return (
    <DialogForm action="Download" onSubmit={submit}>
      <figure class="qr">
        {failed ? (
          <Notice tone="bad">The code could not be drawn. Try again in a minute.</Notice>
        ) : (
          <img src={qrUrl(link)} alt="QR code" width={220} height={220} onError={() => setFailed(true)} />
        )}
        <figcaption>{link.custom_short}</figcaption>
      </figure>
      <Select
        name="format"
        label="Format"
        choices={[
          ['png', 'PNG, 1024 pixels'],
          ['svg', 'SVG, for any size'],
        ]}
      />
    </DialogForm>
  );
}

export const showQrCode = (link: LinkJson): void => openDialog('QR code', <QrCode link={link} />);
