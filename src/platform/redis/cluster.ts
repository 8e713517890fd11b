import { setTimeout as sleep } from 'node:timers/promises';
import { HASH_SLOTS, hashSlotOf } from './hash-slot.ts';
import type { Server } from './server.ts';
import { splitAddress, type Address } from './target.ts';
import { anyOf, type Open, type Topology } from './topology.ts';

const REDIRECT = /^(?:(MOVED|ASK) \d+ (\S*):(\d+)|TRYAGAIN)/;
const MAX_REDIRECTS = 25;
const RETRY_MS = 20;

type Endpoint = [host: string | null, port: number | string];
type SlotRange = [first: number, last: number, master: Endpoint, ...replicas: Endpoint[]];

/** A node leaves the host out where it is the one that it was itself reached at. */
const addressOf = ([host, port]: Endpoint, teller: Server) => `${host || splitAddress(teller.address).host}:${port}`;

async function readSlots(server: Server) {
  const ranges = (await server.send(['CLUSTER', 'SLOTS'])) as SlotRange[];
  if (ranges.length === 0) throw new Error('the cluster serves no slots');
  return ranges.map(([first, last, ...nodes]) => ({
    first,
    last,
    addresses: nodes.map((node) => addressOf(node, server)),
  }));
}

/** Keeps a socket to each master. `openBriefly` is for a node that is only asked who the masters are. */
export function cluster(seeds: Address[], open: Open, openBriefly: Open): Topology {
  const servers = new Map<Address, Server>();
  const owners = Array.from<Server | undefined>({ length: HASH_SLOTS });
  let known = seeds;
  let masters: Server[] = [];
  let turn = 0;
  let isClosed = false;

  function serverAt(address: Address): Server {
    if (isClosed) throw new Error('closed');
    if (!servers.has(address)) servers.set(address, open(address));
    return servers.get(address)!;
  }

  /** From each master in turn, so that none can hold us to an old view; with all of them away, from any known node. */
  async function lookUp() {
    const reachable = masters.filter((master) => master.isUp());
    if (reachable.length > 0) return readSlots(reachable[turn++ % reachable.length]!);
    const asked = known.map(openBriefly);
    return (await anyOf(asked.map((server) => readSlots(server).finally(() => server.close()))))[0]!;
  }

  /** A redirected command has not run, so sending it on is safe. */
  async function follow(error: Error, from: Server, slot: number, command: string[], count: number): Promise<unknown> {
    const redirect = REDIRECT.exec(error.message);
    if (!redirect || count === MAX_REDIRECTS) throw error;
    const [, kind, host = '', port = ''] = redirect;
    // Several keys of a slot that is on the move can be used together only once it has arrived.
    if (!kind || count > 2) await sleep(RETRY_MS);

    const to = kind ? serverAt(addressOf([host, port], from)) : (owners[slot] ?? from);
    if (kind === 'MOVED') owners[slot] = to;
    if (kind === 'ASK') to.send(['ASKING']).catch(() => {});
    return to.send(command).catch((next: Error) => follow(next, to, slot, command, count + 1));
  }

  return {
    send(key, command) {
      const slot = key === undefined ? 0 : hashSlotOf(key);
      const server = (key === undefined ? masters.find((master) => master.isUp()) : owners[slot]) ?? masters[0]!;
      return server.send(command).catch((error: Error) => follow(error, server, slot, command, 0));
    },
    masters: () => masters,
    async refresh() {
      const ranges = await lookUp();
      owners.fill(undefined);
      for (const { first, last, addresses } of ranges) owners.fill(serverAt(addresses[0]!), first, last + 1);
      masters = [...new Set(ranges.map(({ addresses }) => serverAt(addresses[0]!)))];
      known = [...new Set([...seeds, ...ranges.flatMap(({ addresses }) => addresses)])];
      // One that is up stays: it may be taking its first slot, or have calls under way.
      for (const [address, server] of servers) {
        if (masters.includes(server) || server.isUp()) continue;
        server.close();
        servers.delete(address);
      }
    },
    close() {
      isClosed = true;
      for (const server of servers.values()) server.close();
    },
  };
}
