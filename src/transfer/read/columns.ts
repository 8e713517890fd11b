import { quoted, type Field, type Product } from './source.ts';

/** Beside a column named "link", these may be its destination or something else. */
const VAGUE_URL_NAMES = ['long', 'original', 'landingpage'];

/** The names that each field goes by, best first, without case, spaces or punctuation. `*` stands for anything. */
const NAMES: Record<Field, string> = {
  url: `longurl destinationurl originalurl targeturl longlink destinationlink originallink destination target redirectto
    redirectsto redirecturl redirectlink targetlink forwardto forwardsto goesto pointsto leadsto fullurl url urls dest desturl
    finalurl landingurl link website href ${VAGUE_URL_NAMES.join(' ')}`,
  code: `code shortcode customshort customalias customcode customslug alias slug keyword backhalf key shortkey shortid
    shortpath shortname`,
  shortUrl: 'shorturl shortlink shortenedurl shortenedlink bitlink short link url',
  otherShortUrls: 'customlink customlinks custombitlink custombitlinks',
  domain: 'domain shortdomain',
  title: 'title linktitle name description',
  tags: 'tags tag labels',
  createdAt: 'createdat datecreated created createdon createddate creationdate createdtime timestamp dateadded date',
  startAt: 'startat startsat startdate start starts validsince validfrom activefrom',
  expireAt: `expireat expiresat expires expireson expire expirein expiration expirationdate expirationtime expirydate
    expiredate expiryat validuntil validto enddate endsat`,
  expiry: 'expiry expiryhours',
  clicks: `clicksforalltime engagementsmaxhistory* engagementsalltime totalclicks totalengagements clicks clickcount
    visits visitcount visitscount hits engagements* clicksfor* total`,
  maxClicks: 'maxclicks maxvisits clicklimit clickslimit visitlimit',
  usedClicks: 'usedclicks',
  forwardQuery: 'forwardquery',
  redirectStatus: 'redirectstatus redirecttype',
  publicStats: 'publicstats',
  expiredUrl: 'expiredurl',
  rules: 'rules',
  hasRules: 'hasredirectrules',
  password:
    'password passcode passphrase linkpassword passwd pwd passwort kennwort wachtwoord motdepasse contraseña senha',
  hasPassword: 'haspassword *password* protected isprotected private',
  status: 'status',
  deleted: 'deleted isdeleted deletedat',
  disabled: 'banned blocked disabled disabledat',
  enabled: 'enabled active isactive',
};
/** Beside `target` these hold the code. Elsewhere they mean other things. */
const CODES_BESIDE_TARGET = ' address source';

const MAX_COLUMNS = 300;

const SIGNS: [Product, string[]][] = [
  ['shorthop', ['shorturl', 'code', 'haspassword', 'usedclicks']],
  ['shlink', ['shortcode', 'shorturl', 'longurl', 'visits']],
  ['shlink', ['shortcode', 'longurl', 'datecreated']],
  ['bitly', ['bitlink']],
  ['bitly', ['link', 'customlink']],
  ['bitly', ['link', 'custombitlinks']],
  ['dub', ['shortlink', 'destinationurl']],
  ['kutt', ['address', 'target']],
  ['yourls', ['source', 'target', 'hits']],
  ['yourls', ['keyword', 'url']],
  ['yourls', ['shorturl', 'url', 'timestamp', 'ip']],
];

const plain = (name: string) =>
  name
    .toLowerCase()
    .replace(/\((?:utc|hours|optional|required)\)/, '')
    .replace(/[^\p{L}\d]/gu, '');

function isNamed(name: string, wanted: string): boolean {
  if (!wanted.endsWith('*')) return name === wanted;
  return wanted[0] === '*' ? name.includes(wanted.slice(1, -1)) : name.startsWith(wanted.slice(0, -1));
}

export interface Columns {
  /** Each field that is there, with its place among the names. */
  places: [Field, number][];
  product?: Product;
  unread: string[];
  /** A name that stands twice, so that either column could be meant. */
  repeated?: string;
  /** A column that is as likely the destination as the one that was taken. */
  rival?: string;
}

/** What a table's header, or an object's keys, mean. Undefined if none of them is a destination. */
export function columnsOf(given: string[]): Columns | undefined {
  if (given.length > MAX_COLUMNS) return undefined;
  const names = given.map(plain);
  // In a table of redirects, "code" is the status.
  if (names[0] === 'source' && names[1] === 'target' && names.includes('code'))
    names[names.indexOf('code')] = 'redirectstatus';
  const taken = new Map<number, Field>();
  for (const field of Object.keys(NAMES) as Field[]) {
    const known = NAMES[field] + (field === 'code' && names.includes('target') ? CODES_BESIDE_TARGET : '');
    const place = known
      .split(/\s+/)
      .map((wanted) => names.findIndex((name, at) => !taken.has(at) && isNamed(name, wanted)))
      .find((at) => at >= 0);
    if (place !== undefined) taken.set(place, field);
    else if (field === 'url') return undefined;
  }
  const isBesideLink = taken.get(names.indexOf('link')) === 'url' && !names.includes('lat');
  return {
    rival: isBesideLink ? given.find((_, at) => VAGUE_URL_NAMES.includes(names[at]!)) : undefined,
    places: [...taken].map(([place, field]) => [field, place]),
    product: SIGNS.find(([, signs]) => signs.every((sign) => names.includes(sign)))?.[0],
    unread: given.filter((_, at) => names[at] && !taken.has(at)),
    repeated: given.find((_, at) => taken.has(at) && names.lastIndexOf(names[at]!) !== at),
  };
}

export const unreadNote = (unread: string[]): string =>
  `Not imported: ${unread.slice(0, 30).map(quoted).join(', ')}${unread.length > 30 ? ' and more' : ''}.`;
