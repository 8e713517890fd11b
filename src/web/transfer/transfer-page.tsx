import { apiUrl } from '../lib/api.ts';
import { useInstance } from '../lib/session.ts';
import { Icon } from '../ui/icon.tsx';
import { PageHead, Section } from '../ui/page.tsx';
import { Importer } from './importer.tsx';

const Export = ({ name, about, query }: { name: string; about: string; query: Record<string, string> }) => (
  <li>
    <div class="grow">
      <strong>{name}</strong>
      <p class="hint">{about}</p>
    </div>
    <a class="button small" href={apiUrl('/export', query)} download aria-label={`Download ${name}`}>
      <Icon name="download" /> Download
    </a>
  </li>
);

export const TransferPage = () => (
  <>
    <PageHead title="Import & export" />
    <div class="stack">
      <Section
        title="Import"
        about="Bring links from another shortener, a spreadsheet or a Shorthop export. They keep their codes."
      >
        <Importer />
      </Section>
      <Section title="Export" about="Take your links with you. Each of these files can be imported again.">
        <ul class="card rows">
          <Export name="CSV" about="Your links, for a spreadsheet." query={{ format: 'csv' }} />
          <Export
            name="JSON Lines"
            about="Your links with every option, and their stats."
            query={{ format: 'jsonl' }}
          />
          {useInstance().user!.role === 'admin' && (
            <Export
              name="Whole instance"
              about="Everyone's links and accounts. Keep this file safe."
              query={{ format: 'jsonl', scope: 'instance' }}
            />
          )}
        </ul>
      </Section>
    </div>
  </>
);
