import { readdirSync, readFileSync, statSync } from 'node:fs';

const MAX_BYTES = 20_000_000;

/** Undefined for whatever is missing, forbidden, huge, or no plain file: reading a pipe would never end. */
export function readText(file: string): string | undefined {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= MAX_BYTES ? new TextDecoder().decode(readFileSync(file)) : undefined;
  } catch {
    return undefined;
  }
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
