import { readFileSync } from 'node:fs';

/** A line of Linux's account of a process, in MB: VmRSS is its memory now, VmHWM the most that it ever had. */
export const megabytes = (pid, name) =>
  Number(new RegExp(`${name}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/** A different public address for each number below 16 million. */
export const addressOf = (number) =>
  `${11 + (number % 80)}.${(number >> 16) & 255}.${(number >> 8) & 255}.${number & 255}`;
