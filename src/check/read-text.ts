import { errorMessage } from '../system/errors.js';
import { readUsersText } from '../system/users-text.js';
import { CannotCheck } from './driver.js';

/** One of the user's files. `shownAs` is its name in a report. */
export function readText(file: string, shownAs: string): string {
  try {
    return readUsersText(file);
  } catch (error) {
    throw new CannotCheck(`${shownAs} cannot be read: ${errorMessage(error)}.`);
  }
}
