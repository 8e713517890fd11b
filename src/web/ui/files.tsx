import { useState } from 'preact/hooks';
import { Icon } from './icon.tsx';

/** The input lies unseen over the whole area, so the browser itself handles a click, a key or a drop. */
export function FileDrop({
  about,
  disabled,
  onFile,
}: {
  about: string;
  disabled?: boolean;
  onFile: (file: File) => void;
}) {
  const [isOver, setOver] = useState(false);
  const [name, setName] = useState<string>();

  function take(input: HTMLInputElement) {
    const [file] = input.files!;
    // Emptied, so that the same file can be chosen again once it is corrected.
    input.value = '';
    if (!file) return;
    setName(file.name);
    onFile(file);
  }
  return (
    <label class={isOver ? 'empty drop over' : 'empty drop'}>
      <Icon name="upload" />
      <strong>{name ?? 'Drop a file here, or choose one'}</strong>
      <span class="hint">{name ? 'Drop or choose another file to replace it' : about}</span>
      <input
        type="file"
        disabled={disabled}
        onChange={({ currentTarget }) => take(currentTarget)}
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={() => setOver(false)}
      />
    </label>
  );
}

export function LineProblems({ problems }: { problems: { line: number; detail: string }[] }) {
  if (problems.length === 0) return null;
  return (
    <ul class="card rows problems" tabIndex={0} aria-label="Lines that need a look">
      {problems.map(({ line, detail }) => (
        <li>
          <span class="badge">Line {line}</span>
          <span class="grow">{detail}</span>
        </li>
      ))}
    </ul>
  );
}
