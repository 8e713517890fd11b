import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { formatCompact, plural } from '../lib/format.ts';

export interface Point {
  tick: string;
  label: string;
  count: number;
}

const HEIGHT = 260;
const WHOLE_STEPS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));

function optionsFor(host: HTMLElement, points: Point[], onPoint: (at?: number) => void): uPlot.Options {
  const style = getComputedStyle(host);
  const colour = (name: string) => () => style.getPropertyValue(name);
  const axis = { stroke: colour('--soft'), font: `12px ${style.fontFamily}`, ticks: { show: false } };
  return {
    width: host.clientWidth,
    height: HEIGHT,
    padding: [12, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { size: 9 } },
    scales: {
      x: { time: false, range: points.length > 1 ? [0, points.length - 1] : [-1, 1] },
      y: { range: (_plot, _min, max) => [0, Math.max(4, max * 1.1)] },
    },
    axes: [
      {
        ...axis,
        size: 32,
        space: 72,
        incrs: [1, 2, 3, 4, 7, 14, 30, 61, 91, 182, 365, 730, 1825],
        grid: { show: false },
        values: (_plot, splits) => splits.map((at) => points[at]?.tick ?? ''),
      },
      {
        ...axis,
        space: 44,
        incrs: WHOLE_STEPS,
        grid: { stroke: colour('--line'), width: 1 },
        values: (_plot, splits) => splits.map(formatCompact),
      },
    ],
    series: [{}, { stroke: colour('--accent'), fill: colour('--bar'), width: 2, points: { show: points.length < 3 } }],
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? undefined)] },
  };
}

export function Chart({ points, noun }: { points: Point[]; noun: string }) {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const [at, setAt] = useState<number>();

  useLayoutEffect(() => {
    const element = host.current!;
    const data: uPlot.AlignedData = [points.map((_, index) => index), points.map(({ count }) => count)];
    const drawn = (plot.current = new uPlot(optionsFor(element, points, setAt), data, element));
    const resizes = new ResizeObserver(() => drawn.setSize({ width: element.clientWidth, height: HEIGHT }));
    const scheme = matchMedia('(prefers-color-scheme: dark)');
    resizes.observe(element);
    scheme.onchange = () => drawn.redraw();
    return () => {
      scheme.onchange = null;
      resizes.disconnect();
      drawn.destroy();
    };
  }, [JSON.stringify(points)]);

  function step({ key }: KeyboardEvent) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!by) return;
    const next = Math.min(points.length - 1, Math.max(0, (at ?? points.length) + by));
    plot.current!.setCursor({ left: plot.current!.valToPos(next, 'x'), top: 0 });
  }

  const point = at === undefined ? undefined : points[at];
  return (
    <div
      class="chart"
      tabIndex={0}
      role="group"
      aria-label={`Chart of ${noun}s. The arrow keys read it.`}
      onKeyDown={step}
    >
      <div ref={host} />
      <div aria-live="polite">
        {point && (
          <p class="chart-tip" style={{ '--along': at! / Math.max(1, points.length - 1) }}>
            <strong>{plural(point.count, noun)}</strong> {point.label}
          </p>
        )}
      </div>
    </div>
  );
}
