import { codesFile, inTurns, load, ms, whole } from './measure.js';

export async function visits({ app, codes, settle }) {
  const [known, unknown] = [codesFile(codes), codesFile(codes.slice(0, 10_000).map((code) => `no${code}`))];
  const on = (args, options) => () => load(app.port, args, { seconds: 2, ...options }).finally(settle);
  const loads = {
    'Hot links': on(['hot', known]),
    'Evenly spread': on(['even', known]),
    Misses: on(['even', unknown], { refusals: true }),
    'One connection': on(['hot', known], { connections: 1 }),
    'A new connection each': on(['hot', known, 'close']),
  };
  const results = await inTurns(Object.values(loads));
  return Object.fromEntries(
    Object.keys(loads).map((name, at) => [name, `${whole(results[at].rate)}/s, p99 ${ms(results[at].p99)}`]),
  );
}
