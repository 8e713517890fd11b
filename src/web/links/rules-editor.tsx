import { useState } from 'preact/hooks';
import type { LinkJson } from '../../links/schemas.ts';
import { Input, UrlInput, type Values } from '../ui/form.tsx';
import { Icon, IconButton } from '../ui/icon.tsx';

type Rule = LinkJson['rules'][number];
type Device = NonNullable<Rule['device']>[number];
type System = NonNullable<Rule['os']>[number];

const DEVICES: Record<Device, string> = { desktop: 'Desktop', mobile: 'Phone', tablet: 'Tablet', tv: 'TV' };
const SYSTEMS: Record<System, string> = {
  android: 'Android',
  ios: 'iOS',
  windows: 'Windows',
  macos: 'macOS',
  linux: 'Linux',
  chromeos: 'ChromeOS',
};

/** The controls hold what is typed. This only tracks which rows there are, each by a key that it keeps when it moves. */
function useRows<Row>(initial: Row[]) {
  const [rows, setRows] = useState(() => initial.map((row) => ({ row, key: {} })));
  return {
    rows,
    add: (row: Row) => setRows([...rows, { row, key: {} }]),
    remove: (at: number) => setRows(rows.toSpliced(at, 1)),
    moveUp: (at: number) => setRows(rows.toSpliced(at - 1, 2, rows[at]!, rows[at - 1]!)),
  };
}

const Toggles = (props: { name: string; legend: string; labels: Record<string, string>; initial?: string[] }) => (
  <fieldset class="toggles">
    <legend>{props.legend}</legend>
    {Object.entries(props.labels).map(([value, label]) => (
      <label>
        <input type="checkbox" name={props.name} value={value} defaultChecked={props.initial?.includes(value)} />
        {label}
      </label>
    ))}
  </fieldset>
);

function Destinations({ rule, name }: { rule: Rule; name: string }) {
  const { rows, add, remove } = useRows(rule.split ?? [{ url: rule.url ?? '', weight: 1 }]);
  const isSplit = rows.length > 1;
  return (
    <>
      {rows.map(({ row, key }, at) => (
        <div key={key} class="arm">
          <UrlInput
            name={isSplit ? `${name}.split.${at}.url` : `${name}.url`}
            label={isSplit ? `Send to (${at + 1})` : 'Send to'}
            defaultValue={row.url}
            required
          />
          {isSplit && (
            <>
              <Input
                name={`${name}.split.${at}.weight`}
                label="Weight"
                type="number"
                step="any"
                defaultValue={`${row.weight}`}
                required
              />
              <IconButton icon="close" label={`Remove destination ${at + 1}`} onClick={() => remove(at)} />
            </>
          )}
        </div>
      ))}
      <button type="button" class="text-button" onClick={() => add({ url: '', weight: 1 })}>
        Split with another destination
      </button>
    </>
  );
}

export function RulesEditor({ initial }: { initial: Rule[] }) {
  const { rows, add, remove, moveUp } = useRows(initial);
  return (
    <>
      <p class="hint">
        The first rule whose conditions all match chooses the destination. An empty condition matches everyone.
      </p>
      {rows.map(({ row: rule, key }, at) => (
        <div key={key} class="rule stack" role="group" aria-label={`Rule ${at + 1}`}>
          <input type="hidden" name="rule" value={`rules.${at}`} />
          <div class="line">
            <strong class="grow">Rule {at + 1}</strong>
            {at > 0 && <IconButton icon="up" label="Move up" onClick={() => moveUp(at)} />}
            <IconButton icon="trash" label="Remove rule" onClick={() => remove(at)} />
          </div>
          <Toggles name={`rules.${at}.device`} legend="Device" labels={DEVICES} initial={rule.device} />
          <Toggles name={`rules.${at}.os`} legend="System" labels={SYSTEMS} initial={rule.os} />
          <div class="pair">
            <Input
              name={`rules.${at}.country`}
              label="Countries"
              placeholder="DE, AT"
              defaultValue={rule.country?.join(', ')}
            />
            <Input
              name={`rules.${at}.language`}
              label="Languages"
              placeholder="de, pt-BR"
              defaultValue={rule.language?.join(', ')}
            />
          </div>
          <Destinations rule={rule} name={`rules.${at}`} />
        </div>
      ))}
      <button type="button" class="button" onClick={() => add({})}>
        <Icon name="plus" /> Add a rule
      </button>
    </>
  );
}

export function rulesFrom(values: Values): Rule[] {
  function condition<Value extends string>(name: string) {
    const words = values.list(name).flatMap((text) => text.match(/[^\s,;]+/g) ?? []);
    return words.length > 0 ? (words as Value[]) : undefined;
  }
  function armsOf(name: string) {
    const arms = [];
    for (let at = 0; values.has(`${name}.${at}.url`); at++)
      arms.push({ url: values.text(`${name}.${at}.url`), weight: Number(values.text(`${name}.${at}.weight`)) });
    return arms;
  }
  return values.list('rule').map((name) => ({
    device: condition<Device>(`${name}.device`),
    os: condition<System>(`${name}.os`),
    country: condition(`${name}.country`),
    language: condition(`${name}.language`),
    ...(values.has(`${name}.url`) ? { url: values.text(`${name}.url`) } : { split: armsOf(`${name}.split`) }),
  }));
}
