// The browser's storage, which may be switched off or full, and in which anything may have been put.

type Area = "localStorage" | "sessionStorage";

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const storedKeys = (area: Area): string[] => attempt(() => Object.keys(window[area])) ?? [];

export function readStored<Value>(area: Area, key: string): Value | undefined {
  return attempt(() => JSON.parse(window[area].getItem(key) ?? "") as Value);
}

/** Undefined removes the key. False if the browser did not take it. */
export function store(area: Area, key: string, value: unknown): boolean {
  const write = (): void =>
    value === undefined ? window[area].removeItem(key) : window[area].setItem(key, JSON.stringify(value));
  return attempt(() => (write(), true)) ?? false;
}
