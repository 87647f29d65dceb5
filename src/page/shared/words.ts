export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
