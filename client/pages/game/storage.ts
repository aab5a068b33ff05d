// What the page keeps in the browser's local storage.

/** The last battle that was shown. A settlement names only its room's id. */
export interface LastBattle {
  room: number;
  blueprint: string;
  /** The player's level when the battle began. */
  level: number;
}

interface Stored {
  name: string;
  /** There is one entry for each account, since each tab may have a different player. */
  [battle: `battle of ${string}`]: LastBattle;
}

export function remember<Key extends keyof Stored>(key: Key, value: Stored[Key]): void {
  localStorage.setItem(`troupe.${key}`, JSON.stringify(value));
}

export function recall<Key extends keyof Stored>(key: Key): Stored[Key] | undefined {
  const text = localStorage.getItem(`troupe.${key}`);
  return text === null ? undefined : (JSON.parse(text) as Stored[Key]);
}
