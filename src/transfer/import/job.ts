import type { Report as AbuseReport } from '../../abuse/reports.ts';
import type { StatsDump } from '../../clicks/store.ts';
import type { DestinationPolicy } from '../../links/destination.ts';
import type { Link } from '../../links/link.ts';
import type { AccountCaller, RequestState } from '../../platform/http/route.ts';
import type { Spend } from '../each.ts';
import type { Needs } from '../needs.ts';
import type { Report } from './report.ts';

/** One import under way. */
export interface Job extends Needs {
  caller: AccountCaller;
  dryRun: boolean;
  /** An admin is restoring a backup. */
  restoring: boolean;
  policy: DestinationPolicy;
  report: Report;
  spend: Spend;
  confirmCaller: RequestState['confirmCaller'];
  /** Aborted when the client has left. */
  signal: AbortSignal;
  /** The domain's id for a host as the file writes it. */
  domainIds: Map<string, string>;
}

/** A link that has passed its own checks. An empty code is yet to be generated. */
export interface Candidate {
  line: number;
  link: Link;
  password?: string;
  /** For a row with no code, what makes it the same row in another run. */
  identity?: string;
  /** From Shorthop's own JSON Lines, with its id and the fields below. */
  isExported?: true;
  stats?: StatsDump;
  reports?: AbuseReport[];
  queuedAt?: number;
}
