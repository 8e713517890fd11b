import { useEffect, useState } from 'preact/hooks';
import { useOnReturn } from '../lib/load.ts';
import { LinkRow, sharingItems } from '../links/link-row.tsx';
import { confirmThen } from '../ui/dialog.tsx';
import { checkStale, deleteKept, keptLinks, readKeptLinks, type KeptLink } from './kept-links.ts';

const AT_A_TIME = 5;

function askToDelete(kept: KeptLink, onDeleted: (token: string) => void) {
  const consequence = 'It stops working at once, and its stats leave this browser. This cannot be undone.';
  confirmThen(`Delete ${kept.link.custom_short}?`, consequence, 'Delete link', async () => {
    await deleteKept(kept);
    onDeleted(kept.token);
  });
}

export function KeptList({ onDeleted }: { onDeleted: (token: string) => void }) {
  const links = keptLinks.use();
  const [shown, setShown] = useState(AT_A_TIME);
  useEffect(() => checkStale(readKeptLinks().slice(shown - AT_A_TIME, shown)), [shown]);
  useOnReturn(() => checkStale(readKeptLinks().slice(0, AT_A_TIME)));
  if (links.length === 0) return null;

  return (
    <section class="stack">
      <div>
        <h2>Your links</h2>
        <p class="hint">Only this browser remembers them.</p>
      </div>
      <ul class="card rows">
        {links.slice(0, shown).map((kept) => (
          <LinkRow
            key={kept.token}
            link={kept.link}
            actions={[
              ...sharingItems(kept.link),
              { icon: 'trash', label: 'Delete', danger: true, run: () => askToDelete(kept, onDeleted) },
            ]}
          />
        ))}
      </ul>
      {links.length > shown && (
        <button class="button" onClick={() => setShown(shown + AT_A_TIME)}>
          Show older links
        </button>
      )}
    </section>
  );
}
