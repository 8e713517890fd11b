import type { Context } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';
import { createTurns } from '../platform/turns.ts';
import type { QuotaStore } from './store.ts';
import { enforceUsage, showUsage, type Usage } from './usage.ts';

const MAX_GUESSES_WAITING = 256;

/** One subject's share of a windowed quota. */
export interface Allowance {
  quota: 'QUOTA_CREATE' | 'QUOTA_REPORT' | 'QUOTA_LOGIN' | 'QUOTA_ACCOUNT_CREATE';
  subject: string;
}

export type Quotas = ReturnType<typeof createQuotas>;

/** Applies the configured quotas to requests. Where one is off or there is no allowance, usage is undefined. */
export function createQuotas(store: QuotaStore, settings: Settings) {
  const inTurn = createTurns(MAX_GUESSES_WAITING);

  function claim(allowance: Allowance | undefined, amount: number): Promise<Usage> | undefined {
    const rate = allowance && settings[allowance.quota];
    return rate ? store.window({ name: `${allowance.quota} ${allowance.subject}`, rate, amount }) : undefined;
  }

  /** Spends up to `amount`, refunds a negative one or reads with 0, and shows the result in any `ctx`. */
  async function adjust(ctx: Context | undefined, allowance: Allowance | undefined, amount: number) {
    const usage = await claim(allowance, amount);
    if (ctx && usage) showUsage(ctx, usage);
    return usage;
  }

  return {
    adjust,

    /** Reserves one before `work`, so that parallel requests cannot overspend, and refunds it if `work` fails. */
    async spend<Result>(ctx: Context, allowance: Allowance | undefined, work: (usage?: Usage) => Promise<Result>) {
      const usage = await claim(allowance, 1);
      if (usage) enforceUsage(ctx, allowance!.quota, usage);
      try {
        return await work(usage);
      } catch (error) {
        const refund = adjust(ctx, allowance, -1).catch(() => {});
        // With Redis away, a second wait would only delay the 503.
        if (((error as { status?: number }).status ?? 500) < 500) await refund;
        throw error;
      }
    },

    /**
     * Checks a password for `target`, an account or a link. Only a wrong guess stays counted. A client's guesses take
     * turns, so that right ones sent at once do not use the quota up between them.
     */
    guess(ctx: Context, target: string, isRight: () => Promise<boolean>): Promise<boolean> {
      const allowance: Allowance = { quota: 'QUOTA_LOGIN', subject: `${ctx.state.client.id} ${target}` };
      return inTurn(allowance.subject, async () => {
        const usage = await claim(allowance, 1);
        if (usage) enforceUsage(ctx, allowance.quota, usage);
        let wrong = false;
        try {
          wrong = !(await isRight());
          return !wrong;
        } finally {
          if (!wrong) await adjust(ctx, allowance, -1);
        }
      });
    },

    /** Counts an API request against its account's bucket, or else its client's. */
    async admit(ctx: Context, accountId?: string): Promise<void> {
      const quota = accountId ? 'QUOTA_ACCOUNT' : 'QUOTA_API';
      const rate = settings[quota];
      if (!rate) return;
      try {
        enforceUsage(
          ctx,
          quota,
          await store.bucket({ name: `${quota} ${accountId ?? ctx.state.client.id}`, rate, amount: 1 }),
        );
      } catch (error) {
        // A full Redis cannot count, and that is just when an operator needs to read and export.
        if (!(error instanceof Problem && error.members.read_only && ctx.method === 'GET')) throw error;
      }
    },
  };
}
