import { useState } from 'preact/hooks';
import type { EditBody } from '../../links/schemas.ts';
import { formatSpan, fromLocalInput, HOUR, toLocalInput } from '../lib/format.ts';
import { useInstance } from '../lib/session.ts';
import { Input, Select, type Choices, type Values } from '../ui/form.tsx';

const USUAL_HOURS = [1, 24, 7 * 24, 30 * 24, 365 * 24];

export const AliasField = () => (
  <Input
    name="custom_short"
    label="Alias"
    placeholder="Optional, such as launch"
    autocapitalize="off"
    spellcheck={false}
  />
);

export const TimeInput = ({ initial, ...props }: Parameters<typeof Input>[0] & { initial?: string | null }) => (
  <Input type="datetime-local" max="9999-12-30T00:00" defaultValue={initial ? toLocalInput(initial) : ''} {...props} />
);

export function ExpiryField({ initial, mustChoose }: { initial?: string | null; mustChoose?: boolean }) {
  const { user, default_expiry_hours: usual, max_anonymous_expiry_hours: longest } = useInstance();
  const [choice, setChoice] = useState(mustChoose ? '' : initial ? 'date' : user ? 'never' : `${usual}`);
  const hours = user ? USUAL_HOURS : [...new Set([...USUAL_HOURS, usual])].filter((count) => count <= longest);
  const choices: Choices = hours
    .toSorted((a, b) => a - b)
    .map((count) => [`${count}`, `In ${formatSpan(count * HOUR)}`]);
  if (user) choices.unshift(['never', 'Never']);
  if (mustChoose) choices.unshift(['', 'Choose…']);
  choices.push(['date', 'On a date…']);

  return (
    <>
      <Select name="expiry" label="Expires" choices={choices} initial={choice} required onChoose={setChoice} />
      {choice === 'date' && <TimeInput name="expire_at" label="Expiry date" initial={initial} required />}
    </>
  );
}

export function expiryFrom(values: Values): Pick<EditBody, 'expiry' | 'expire_at'> {
  const hours = Number(values.text('expiry'));
  return hours ? { expiry: hours } : { expire_at: fromLocalInput(values.text('expire_at')) };
}
