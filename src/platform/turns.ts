import { Problem } from './problem.ts';

/** Runs the work given under one name one piece after another, and refuses more once `max` pieces wait. */
export function createTurns(max: number) {
  const lines = new Map<string, { last: Promise<unknown>; length: number }>();

  return async <Result>(name: string, work: () => Promise<Result>): Promise<Result> => {
    const line = lines.get(name) ?? { last: Promise.resolve(), length: 0 };
    if (line.length >= max) throw new Problem('ERR_OVERLOADED', 'Too many such requests are waiting. Try again.');
    lines.set(name, line);
    line.length++;
    const turn = line.last.then(work);
    line.last = turn.catch(() => {});
    try {
      return await turn;
    } finally {
      if (--line.length === 0) lines.delete(name);
    }
  };
}
