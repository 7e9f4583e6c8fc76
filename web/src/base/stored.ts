// localStorage is null in a private WebKitGTK window and throws when full. The page then works from memory.

export function readStored<T>(key: string, fallback: T): T {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

export function writeStored(key: string, value: unknown): void {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch (error) {
    console.warn(error);
  }
}

export function storedKeys(prefix: string): string[] {
  return Object.keys(localStorage ?? {}).filter((key) => key.startsWith(prefix));
}
