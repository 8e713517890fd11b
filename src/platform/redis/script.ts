import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';

export interface Script {
  source: string;
  sha: string;
}

// Each .lua file is written for one call. This runs it for many, so a batch costs Redis and the client one command.
// ARGV starts with the number of keys and of arguments in each call; a call that fails does so alone.
const overBatch = (body: string) => `local function call(KEYS, ARGV) ${body}
end
local keyCount, argCount, replies, keys, args = tonumber(ARGV[1]), tonumber(ARGV[2]), {}, {}, {}
for n = 0, #KEYS / keyCount - 1 do
  for i = 1, keyCount do keys[i] = KEYS[n * keyCount + i] end
  for i = 1, argCount do args[i] = ARGV[2 + n * argCount + i] end
  local ok, reply = pcall(call, keys, args)
  if not ok and type(reply) ~= 'table' then reply = { err = tostring(reply) } end
  replies[#replies + 1] = reply or false
end
return replies`;

/**
 * Loads `lua/<name>.lua` beside a module. Every call of a script passes the same number of keys, at least one and all
 * with one hash tag, and the same number of arguments.
 */
export function loadScript(moduleUrl: string, name: string): Script {
  const source = overBatch(readFileSync(new URL(`lua/${name}.lua`, moduleUrl), 'utf8'));
  return { source, sha: hash('sha1', source) };
}
