import type { Server } from './server.ts';
import { anyOf, type Open, type Topology } from './topology.ts';

async function askForMaster(sentinel: Server, name: string) {
  // In mid-failover the first reply has the new epoch with the old address; the second has the new address.
  const [fields, [host, port]] = (await Promise.all([
    sentinel.send(['SENTINEL', 'MASTER', name]),
    sentinel.send(['SENTINEL', 'GET-MASTER-ADDR-BY-NAME', name]),
  ])) as [string[], string[]];
  return { address: `${host}:${port}`, epoch: Number(fields[fields.indexOf('config-epoch') + 1]) };
}

/** Follows the master that the best-informed Sentinel names. */
export function sentinel(sentinels: Server[], name: string, open: Open): Topology {
  let master: Server | undefined;
  let isClosed = false;

  return {
    send: (_, command) => master!.send(command),
    masters: () => (master ? [master] : []),
    async refresh() {
      const answers = await anyOf(sentinels.map((one) => askForMaster(one, name)));
      const { address } = answers.reduce((newest, answer) => (answer.epoch > newest.epoch ? answer : newest));
      if (isClosed || address === master?.address) return;
      master?.close();
      master = open(address);
    },
    close() {
      isClosed = true;
      for (const server of [...sentinels, master]) server?.close();
    },
  };
}
