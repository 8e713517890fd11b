export interface Bar {
  /** Without a total it is a counter. */
  show(label: string, done: number, total?: number): void;
  stop(): void;
}

/** A progress bar on standard error, if that is a terminal. Stop it before printing anything else. */
export async function progressBar(): Promise<Bar> {
  if (!process.stderr.isTTY) return { show() {}, stop() {} };
  const { SingleBar, Format } = (await import('cli-progress')).default;
  const bar = new SingleBar({
    clearOnComplete: true,
    // Without wrapping the library turns a terminal mode off, which Ctrl-C would leave so.
    linewrap: true,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    barsize: 30,
    format: (options, { progress, value, total }, { label }: { label: string }) =>
      total > 0
        ? `${label} ${Format.BarFormat(progress, options)} ${Math.floor(progress * 100)}%`
        : `${label} ${value.toLocaleString('en')}`,
  });
  let shown: string | undefined;

  return {
    show(label, done, total = 0) {
      if (shown === undefined) bar.start(total, done, { label });
      shown = label;
      bar.setTotal(total);
      bar.update(done, { label });
    },
    stop() {
      bar.stop();
      shown = undefined;
    },
  };
}
