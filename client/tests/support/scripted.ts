import { fileURLToPath } from "node:url";
import { Cluster } from "./cluster.js";

/** The types of tests/content/scripts/lab.lua. */
export interface Lab {
  state: { steps: Record<string, number>; [key: string]: unknown };
  view: { secret?: unknown };
  handlers: {
    step(size: number): number;
    set(change: { path: (string | number)[]; value?: unknown }): null;
    whisper(value: unknown): null;
    wear(hat: unknown): null;
    echo(message?: unknown): unknown;
    state(): unknown;
    refuse(reason: string): never;
    fail(): never;
    finish(): string;
  };
  messages: { welcome: string; stepped: string; over: null };
}

export function startLab(size: number, ...options: string[]): Promise<Cluster> {
  const content = fileURLToPath(new URL("../content", import.meta.url));
  return Cluster.start(size, "--content", content, ...options);
}
