const TICK_MS = 100;
const TICKS_ALLOWED = 9;

/**
 * Calls `onLate` when a reply has been awaited for a second. Replies come in order, so two counts do the work of a timer
 * for each call. Time goes by in ticks, so that a stall of this process is not taken for one of Redis.
 */
export function createDeadline(onLate: () => void): <Reply>(reply: Promise<Reply>) => Promise<Reply> {
  let sent = 0;
  let settled = 0;
  let sentByTick: number[] = [];
  let timer: NodeJS.Timeout | undefined;

  const settle = () => settled++;

  function tick() {
    if (settled === sent) {
      clearInterval(timer);
      timer = undefined;
      sentByTick = [];
    } else if (sentByTick.push(sent) > TICKS_ALLOWED && settled < sentByTick.shift()!) {
      onLate();
    }
  }

  return (reply) => {
    sent++;
    timer ??= setInterval(tick, TICK_MS).unref();
    reply.then(settle, settle);
    return reply;
  };
}
