// Buttons, menus and dialogs.
import { X } from "lucide-preact";
import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { tellError } from "../state.ts";

interface ButtonProps {
  icon?: LucideIcon;
  /** Its name and its tooltip. */
  label: string;
  /** The words that it shows, if any. */
  children?: ComponentChildren;
  class?: string;
  disabled?: boolean;
}

export interface MenuItem {
  label: string;
  help?: string;
  choose: () => unknown;
}

const MARGIN = 8;

/** Each panel is a root of its own, and useId() would give them all the same ids. */
let menuCount = 0;

/** Runs what the user asked for, and tells them if it fails. */
export function attempt(action: () => unknown): void {
  new Promise((resolve) => resolve(action())).catch(tellError);
}

/** "even-contrast" as "Even contrast". */
export const titled = (name: string): string =>
  name.replaceAll(/[-_]/g, " ").replace(/^./, (first) => first.toUpperCase());

export function Button({
  icon: Icon,
  label,
  children,
  ...rest
}: ButtonProps & JSX.IntrinsicElements["button"]): JSX.Element {
  return (
    <button type="button" title={label} aria-label={label} {...rest}>
      {Icon && <Icon size={16} aria-hidden="true" />}
      {children && <span>{children}</span>}
    </button>
  );
}

/** Under its button, or as near to that as the window allows. */
function place(menu: HTMLElement): void {
  const { left, bottom } = (menu.previousElementSibling ?? menu).getBoundingClientRect();
  menu.style.left = `${Math.max(Math.min(left, innerWidth - menu.offsetWidth - MARGIN), MARGIN)}px`;
  menu.style.top = `${Math.max(Math.min(bottom + 4, innerHeight - menu.offsetHeight - MARGIN), MARGIN)}px`;
}

function moveFocus(event: JSX.TargetedKeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll("button")];
  const at = items.findIndex((item) => item === document.activeElement);
  const startsWithKey = (_: unknown, step: number): boolean =>
    items[(at + 1 + step) % items.length].ariaLabel?.[0].toLowerCase() === event.key;
  const typed = items.some(startsWithKey) ? at + 1 + items.findIndex(startsWithKey) : undefined;
  const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key] ?? typed;
  if (next === undefined) return;
  event.preventDefault();
  items.at(next % items.length)?.focus();
}

const orNothing = (items: MenuItem[]): MenuItem[] =>
  items.length > 0 ? items : [{ label: "Nothing can be done here", choose: () => undefined }];

/** `items` is asked only while the menu is open. */
export function Menu({ items, ...button }: ButtonProps & { items: () => MenuItem[] }): JSX.Element {
  const [id] = useState(() => `menu-${menuCount++}`);
  const menu = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);
  useLayoutEffect(() => {
    if (!isOpen || !menu.current) return;
    place(menu.current);
    menu.current.querySelector("button")?.focus();
  }, [isOpen]);
  const pick = ({ choose }: MenuItem): void => {
    menu.current?.hidePopover();
    attempt(choose);
  };
  return (
    <>
      <Button {...button} popovertarget={id} aria-haspopup="menu" />
      <div
        id={id}
        ref={menu}
        popover="auto"
        role="menu"
        onToggle={(event) => setOpen(event.newState === "open")}
        onKeyDown={moveFocus}
      >
        {isOpen &&
          orNothing(items()).map((item) => (
            <button type="button" role="menuitem" aria-label={item.label} onClick={() => pick(item)}>
              {item.label}
              {item.help && <small>{item.help.replaceAll("`", "")}</small>}
            </button>
          ))}
      </div>
    </>
  );
}

interface DialogProps {
  title: string;
  children: ComponentChildren;
  onClose: () => void;
  class?: string;
  /** Whether the keys for saving and undo work while it is open. */
  takesShortcuts?: boolean;
}

/** It is open for as long as it is rendered. */
export function Dialog({ title, children, takesShortcuts, ...rest }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} data-shortcuts={takesShortcuts} {...rest}>
      <div class="line">
        <h2>{title}</h2>
        <span class="spring" />
        <Button icon={X} label="Close" onClick={() => dialog.current?.close()} />
      </div>
      {children}
    </dialog>
  );
}
