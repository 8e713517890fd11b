import Bowser from 'bowser';
import { isbot } from 'isbot';
import { cachedByText } from '../platform/text.ts';

export const UNKNOWN = 'unknown';

export interface Agent {
  isBot: boolean;
  browser: string;
  os: string;
  device: string;
}

function describe(userAgent: string): Agent {
  const isBot = userAgent === '' || isbot(userAgent);
  const parsed = userAgent === '' ? undefined : Bowser.parse(userAgent);
  const device = parsed?.platform.type;
  return {
    isBot,
    browser: parsed?.browser.name?.slice(0, 40) || UNKNOWN,
    os: parsed?.os.name || UNKNOWN,
    device: device && device !== 'bot' ? device : UNKNOWN,
  };
}

export const agentOf = cachedByText(5000, describe);
