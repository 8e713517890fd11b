import { useState } from 'preact/hooks';
import { Field, type Labelled } from '../ui/form.tsx';
import { Icon } from '../ui/icon.tsx';

/** Tags as chips. Text that is still in the box when the form is sent counts as one more. */
export function TagsField({ initial = [], ...labelled }: Labelled & { initial?: string[] }) {
  const [tags, setTags] = useState(initial);

  function add(input: HTMLInputElement) {
    const typed = input.value.split(',').map((tag) => tag.trim());
    setTags((others) => [...new Set([...others, ...typed])].filter(Boolean));
    input.value = '';
  }

  function onKeyDown(event: KeyboardEvent, input: HTMLInputElement) {
    if (event.key === 'Backspace' && !input.value) setTags(tags.slice(0, -1));
    if (event.key !== 'Enter' || !input.value || event.isComposing) return;
    event.preventDefault();
    add(input);
  }

  return (
    <Field {...labelled}>
      {(control) => (
        <div class="tags-box">
          {tags.map((tag) => (
            <button
              key={tag}
              type="button"
              class="badge"
              aria-label={`Remove tag ${tag}`}
              onClick={() => setTags(tags.filter((other) => other !== tag))}
            >
              <span class="clip">{tag}</span>
              <Icon name="close" />
            </button>
          ))}
          {tags.map((tag) => (
            <input type="hidden" name={control.name} value={tag} />
          ))}
          <input
            key="typed"
            {...control}
            autocomplete="off"
            placeholder="Add a tag"
            onKeyDown={(event) => onKeyDown(event, event.currentTarget)}
            onInput={({ currentTarget }) => currentTarget.value.includes(',') && add(currentTarget)}
          />
        </div>
      )}
    </Field>
  );
}
