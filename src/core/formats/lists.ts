const MAX_LISTED = 10;

/** For a message, which must stay readable however many there are. */
export const shortList = (all: string[]): string =>
  all.slice(0, MAX_LISTED).join(', ') + (all.length > MAX_LISTED ? ` and ${all.length - MAX_LISTED} more` : '');
