import { hash } from 'node:crypto';
import Bowser from 'bowser';
import { isbot } from 'isbot';
import { cachedByText } from '../platform/text.ts';

export const UNKNOWN = 'unknown';

export interface Agent {
  /** The user agent as stats show it. */
  name: string;
  isBot: boolean;
  browser: string;
  os: string;
  device: string;
  hash: number;
}

const MAX_NAME_LENGTH = 256;

function describe(userAgent: string): Agent {
  const isBot = userAgent === '' || isbot(userAgent);
  const parsed = userAgent === '' ? undefined : Bowser.parse(userAgent);
  const device = parsed?.platform.type;
  return {
    name: userAgent.slice(0, MAX_NAME_LENGTH) || UNKNOWN,
    isBot,
    browser: parsed?.browser.name?.slice(0, 40) || UNKNOWN,
    os: parsed?.os.name || UNKNOWN,
    device: device && device !== 'bot' ? device : UNKNOWN,
    hash: hash('sha256', userAgent, 'buffer').readInt32LE(),
  };
}

export const agentOf = cachedByText(5000, describe);
