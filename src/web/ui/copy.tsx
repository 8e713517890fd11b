import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from './icon.tsx';
import { attempt } from './toast.tsx';

export async function copyText(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // A page on plain HTTP, as on an office network, has no Clipboard API.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData!.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill, { once: true });
  document.execCommand('copy');
}

/** An icon named by `label`, or with `prominent` a full button that takes the focus, as copying is the next step. */
export function CopyButton({ text, label, prominent }: { text: string; label: string; prominent?: boolean }) {
  const [copied, setCopied] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (prominent) button.current!.focus();
  }, []);

  async function copy() {
    await copyText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <button
      ref={button}
      type="button"
      class={prominent ? 'button primary' : 'icon-button'}
      title={label}
      onClick={() => attempt(copy)}
    >
      <Icon name={copied ? 'check' : 'copy'} />
      <span class={prominent ? '' : 'unseen'} aria-live="polite">
        {copied ? 'Copied' : label}
      </span>
    </button>
  );
}
