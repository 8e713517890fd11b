import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon, type IconName } from './icon.tsx';

export interface MenuItem {
  icon: IconName;
  label: string;
  danger?: boolean;
  run: () => void;
}

interface MenuProps {
  label: string;
  face?: ComponentChildren;
  heading?: string;
  items: (MenuItem | false)[];
}

function stepFocus(event: KeyboardEvent, list: HTMLElement): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const buttons = [...list.querySelectorAll('button')];
  buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length)!.focus();
}

function OpenMenu({ label, heading, items, close }: MenuProps & { close: () => void }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const list = ref.current!;
    list.classList.toggle(
      'upwards',
      list.getBoundingClientRect().bottom > innerHeight && scrollY + list.getBoundingClientRect().top > 400,
    );
    list.querySelector('button')!.focus();
  }, []);
  return (
    <div ref={ref} class="menu-list" onKeyDown={(event) => stepFocus(event, event.currentTarget)}>
      {heading && <p class="hint clip">{heading}</p>}
      <div role="menu" aria-label={label}>
        {items
          .filter((item) => item !== false)
          .map((item) => (
            <button
              role="menuitem"
              class={item.danger ? 'bad' : ''}
              onClick={() => {
                close();
                item.run();
              }}
            >
              <Icon name={item.icon} />
              {item.label}
            </button>
          ))}
      </div>
    </div>
  );
}

export function Menu(props: MenuProps) {
  const [isOpen, setOpen] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  function close() {
    setOpen(false);
    opener.current!.focus();
  }
  return (
    <div
      class="menu"
      // Safari gives no focus to a pressed button, which would count as leaving the menu.
      onMouseDown={(event) => event.preventDefault()}
      onFocusOut={(event) => event.currentTarget.contains(event.relatedTarget as Node | null) || setOpen(false)}
      onKeyDown={(event) => event.key === 'Escape' && close()}
    >
      <button
        ref={opener}
        class="icon-button"
        aria-label={props.label}
        aria-haspopup="menu"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        {props.face ?? <Icon name="more" />}
      </button>
      {isOpen && <OpenMenu {...props} close={close} />}
    </div>
  );
}
