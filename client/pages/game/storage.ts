// What the browser keeps from one visit to the next.

/** The last battle that was shown. A settlement names only its room's id. */
export interface LastBattle {
  room: number;
  blueprint: string;
  /** The player's, when the battle began. */
  level: number;
}

interface Memory {
  name: string;
  /** By account, since each tab may have another player. */
  [battle: `battle of ${string}`]: LastBattle;
}

export function remember<Key extends keyof Memory>(key: Key, value: Memory[Key]): void {
  localStorage.setItem(`troupe.${key}`, JSON.stringify(value));
}

export function recall<Key extends keyof Memory>(key: Key): Memory[Key] | undefined {
  const text = localStorage.getItem(`troupe.${key}`);
  return text === null ? undefined : (JSON.parse(text) as Memory[Key]);
}
