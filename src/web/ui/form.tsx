import { createContext, type ComponentChildren, type InputHTMLAttributes, type SelectHTMLAttributes } from 'preact';
import { useContext, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { problemOf } from '../lib/api.ts';
import { capitalize } from '../lib/format.ts';
import { Notice } from './states.tsx';

interface Fault {
  text: string;
  /** The control at fault, if the form has it. */
  control?: HTMLInputElement;
}

const FormState = createContext<{ busy: boolean; fault?: Fault }>({ busy: false });

function valuesOf(form: HTMLFormElement) {
  const data = new FormData(form);
  return {
    text: (name: string) => (data.get(name) as string | null) ?? '',
    list: (name: string) => (data.getAll(name) as string[]).map((text) => text.trim()).filter(Boolean),
    has: (name: string) => data.has(name),
  };
}

export type Values = ReturnType<typeof valuesOf>;

/** Controls are named after the API's fields, so a problem with `tags.2` belongs to the control named `tags`. */
function faultIn(form: HTMLFormElement, error: Error): Fault {
  const field = problemOf(error)?.field ?? '';
  const control = [...form.querySelectorAll<HTMLInputElement>('.field [name]:not([type=hidden])')].find(({ name }) =>
    `${field}.`.startsWith(`${name}.`),
  );
  const prefix = `${field}: `;
  const { message } = error;
  return { control, text: control && message.startsWith(prefix) ? capitalize(message.slice(prefix.length)) : message };
}

function reveal(control: HTMLElement): void {
  control.closest('details')?.setAttribute('open', '');
}

const bringIntoView = (element: HTMLElement | null) => element?.scrollIntoView({ block: 'nearest' });

interface FormProps {
  class?: string;
  /** Empties the form after a success. */
  resets?: boolean;
  onSubmit: (values: Values) => Promise<unknown>;
  children: ComponentChildren;
}

export function Form({ class: className = 'stack', resets, onSubmit, children }: FormProps) {
  const [state, setState] = useState<{ busy: boolean; fault?: Fault }>({ busy: false });
  const { busy, fault } = state;

  async function submit(form: HTMLFormElement) {
    setState({ busy: true });
    try {
      await onSubmit(valuesOf(form));
      if (resets) form.reset();
      setState({ busy: false });
    } catch (error) {
      const found = faultIn(form, error as Error);
      setState({ busy: false, fault: found });
      if (found.control) reveal(found.control);
      found.control?.focus();
    }
  }

  return (
    <form
      class={className}
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) void submit(event.currentTarget);
      }}
      onInput={({ target }) => target === fault?.control && setState({ busy })}
      onInvalidCapture={({ target }) => reveal(target as HTMLElement)}
    >
      <FormState.Provider value={state}>{children}</FormState.Provider>
      {fault && !fault.control && (
        <div ref={bringIntoView}>
          <Notice tone="bad">{fault.text}</Notice>
        </div>
      )}
    </form>
  );
}

export function Submit({ danger, children }: { danger?: boolean; children: ComponentChildren }) {
  const { busy } = useContext(FormState);
  return (
    <button class={danger ? 'button danger' : 'button primary'} aria-disabled={busy}>
      {children}
    </button>
  );
}

export interface Labelled {
  name: string;
  label: string;
  hint?: string;
  /** What is wrong, where that was not found by sending the form. */
  error?: string;
}

interface ControlProps {
  id: string;
  name: string;
  'aria-invalid': boolean;
  'aria-describedby': string;
}

/** A label, a control, and below it the hint or what is wrong. */
export function Field({
  name,
  label,
  hint,
  error: given,
  children,
}: Labelled & { children: (props: ControlProps) => ComponentChildren }) {
  const id = `field-${name}-${useId()}`;
  const { fault } = useContext(FormState);
  const error = fault?.control?.id === id ? fault.text : given;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, name, 'aria-invalid': error !== undefined, 'aria-describedby': `${id}-note` })}
      <p id={`${id}-note`} class={error ? 'error' : 'hint'} aria-live="polite">
        {error ?? hint}
      </p>
    </div>
  );
}

type InputProps = Labelled & Omit<InputHTMLAttributes<HTMLInputElement>, 'name' | 'label' | 'role'>;

export function Input({ name, label, hint, error, ...input }: InputProps) {
  const ref = useRef<HTMLInputElement>(null);
  // Browsers honour autofocus once for each document, and this one lives on from page to page.
  useLayoutEffect(() => {
    if (input.autofocus) ref.current!.focus();
  }, []);
  return (
    <Field {...{ name, label, hint, error }}>
      {(control) => <input ref={ref} autocomplete="off" {...(input as object)} {...control} />}
    </Field>
  );
}

/** Plain text, as the server takes a URL without its scheme and `type="url"` does not. */
export const UrlInput = (props: InputProps) => (
  <Input inputMode="url" autocapitalize="off" spellcheck={false} placeholder="https://example.com/page" {...props} />
);

export type Choices = [value: string, label: string][];

export const optionsOf = (choices: Choices) => choices.map(([value, label]) => <option value={value}>{label}</option>);

interface SelectProps extends Labelled {
  choices: Choices;
  initial?: string;
  required?: boolean;
  onChoose?: (value: string) => void;
}

export function Select({ choices, initial = choices[0]![0], required, onChoose, ...labelled }: SelectProps) {
  const [value, setValue] = useState(initial);
  const onChange: SelectHTMLAttributes['onChange'] = ({ currentTarget }) => {
    setValue(currentTarget.value);
    onChoose?.(currentTarget.value);
  };
  return (
    <Field {...labelled}>
      {(control) => (
        <select {...control} required={required} value={value} onChange={onChange}>
          {optionsOf(choices)}
        </select>
      )}
    </Field>
  );
}

export const Checkbox = ({ name, label, hint, initial }: Labelled & { initial?: boolean }) => (
  <label class="check">
    <input type="checkbox" name={name} defaultChecked={initial} />
    <span>
      {label}
      {hint && <span class="hint">{hint}</span>}
    </span>
  </label>
);
