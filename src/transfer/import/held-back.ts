import { createdAtOf, newLinkId } from '../../links/link.ts';
import { packLink, unpack } from '../../links/record.ts';
import { SECOND } from '../../platform/time.ts';
import { BATCH_SIZE } from '../each.ts';
import type { Candidate } from './job.ts';

/** About 200,000 links, outside the heap. */
const CAPACITY = 2 ** 25;
const MAX_LINKS = 2 ** 19;

/** Whether creation times go up and down, where those of a sorted file go one way. */
function isScattered(candidates: Candidate[]): boolean {
  const rises = candidates.filter(({ link }, at) => at > 0 && link.id > candidates[at - 1]!.link.id).length;
  return Math.min(rises, candidates.length - rises) > BATCH_SIZE / 8;
}

const isOnlyALink = ({ password, isExported }: Candidate) => !password && !isExported;

/**
 * Holds new links back to give them out by creation time. The indexes are pages in that order, so links that come in no
 * order would each rewrite a page of every index that they are in.
 */
export function createHeldBack() {
  let bytes: Buffer | undefined;
  const starts = [0];
  // A link's second and its place in one number, which sorts without a comparator.
  const ranks: number[] = [];
  let isFull = false;

  function hold({ line, link }: Candidate): boolean {
    const text = `${line}\n${link.domain}\n${packLink(link)}`;
    const start = starts.at(-1)!;
    isFull ||= start + Buffer.byteLength(text) > CAPACITY || ranks.length === MAX_LINKS;
    if (isFull) return false;
    bytes ??= Buffer.allocUnsafe(CAPACITY);
    starts.push(start + bytes.write(text, start));
    ranks.push(Math.floor(createdAtOf(link.id) / SECOND) * MAX_LINKS + ranks.length);
    return true;
  }

  function candidateAt(place: number): Candidate {
    const [line, domain, record] = bytes!.toString('utf8', starts[place], starts[place + 1]).split('\n');
    const link = unpack(record, domain!)[0]!;
    // Ids that are given out together share a shard of each index, and so its pages.
    link.id = newLinkId(createdAtOf(link.id));
    return { line: Number(line), link };
  }

  return {
    isFull: () => isFull,

    /** Holds the candidates that are better written later, and gives the rest. */
    holdSome: (candidates: Candidate[]): Candidate[] =>
      isScattered(candidates) ? candidates.filter((one) => !(isOnlyALink(one) && hold(one))) : candidates,

    /** Gives all that is held, in batches. Nothing may be added meanwhile. */
    *release(): Generator<Candidate[]> {
      const sorted = Float64Array.from(ranks.splice(0)).sort();
      for (let at = 0; at < sorted.length; at += BATCH_SIZE)
        yield Array.from(sorted.subarray(at, at + BATCH_SIZE), (rank) => candidateAt(rank % MAX_LINKS));
      starts.length = 1;
      isFull = false;
    },
  };
}
