import { domainToUnicode } from 'node:url';

// Each entry is what UTS 39 counts as one script. Those in no entry are out of use and count as one more.
const WRITING_SYSTEMS =
  `Latn Cyrl Grek Armn Geor Hebr Arab Syrc Thaa Nkoo Adlm Ethi Tfng Vaii Deva Beng Guru Gujr Orya Taml
  Telu Knda Mlym Sinh Olck Mtei Thai Laoo Khmr Mymr Tibt Mong Java Bali Sund Cher Cans Yiii Lisu
  Hani+Hira+Kana Hani+Hang Hani+Bopo`.split(/\s+/);

const charactersOf = (system: string) =>
  system
    .split('+')
    .map((script) => `\\p{scx=${script}}`)
    .join('');
const SHARED = '\\p{scx=Zyyy}\\p{scx=Zinh}';

let singleScripts: RegExp[] | undefined;

function mixesScripts(label: string): boolean {
  singleScripts ??= [
    ...WRITING_SYSTEMS.map((system) => new RegExp(`^[${SHARED}${charactersOf(system)}]*$`, 'u')),
    new RegExp(`^[^${WRITING_SYSTEMS.map(charactersOf).join('')}]*$`, 'u'),
  ];
  return !singleScripts.some((pattern) => pattern.test(label));
}

// Labels made only of Cyrillic, or only of Greek, letters that pass for Latin ones.
const PASSES_FOR_LATIN = /^(?:[асԁеԍһіјӏорԛѕѵԝѡхуүь\d-]+|[αϲιϳκνορυχγ\d-]+)$/u;
const LATIN = /^[\p{sc=Latn}\d-]+$/u;

export function isLookAlike(host: string): boolean {
  if (!host.includes('xn--')) return false;
  const labels = domainToUnicode(host).split('.');
  const underLatin = LATIN.test(labels.at(-1)!);
  return labels.some(
    (label) => !LATIN.test(label) && (mixesScripts(label) || (underLatin && PASSES_FOR_LATIN.test(label))),
  );
}
