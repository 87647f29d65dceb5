// The part of the build that follows tsc.
import { buildPage } from './page.js';

await buildPage();
