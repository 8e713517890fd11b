import type { AuditJson } from '../../abuse/schemas.ts';
import type { PageJson } from '../lib/api.ts';
import { capitalize, formatTime } from '../lib/format.ts';
import { Paged, usePages } from '../ui/paged.tsx';
import { Empty } from '../ui/states.tsx';

const NothingYet = () => (
  <Empty icon="clock" title="Nothing has happened yet">
    <p>Blocks, dismissed reports and changes to users are recorded here.</p>
  </Empty>
);

export const AuditTrail = () => (
  <Paged pages={usePages<PageJson<AuditJson>>('/admin/audit')} empty={<NothingYet />}>
    {(events) => (
      <ul class="card rows">
        {events.map(({ at, actor, action, target, detail }) => (
          <li>
            <div class="grow">
              <div class="cluster">
                <span class="badge">{capitalize(action.replace('-', ' '))}</span>
                <strong>{target}</strong>
                <span class="soft">{detail}</span>
              </div>
              <p class="hint">
                By {actor} on {formatTime(at)}
              </p>
            </div>
          </li>
        ))}
      </ul>
    )}
  </Paged>
);
