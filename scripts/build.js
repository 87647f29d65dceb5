// The part of the build that follows tsc. npm runs it from the package's root.
import { buildBundle, writeNotices } from './bundle.js';
import { buildPage } from './page.js';
import { buildValidators } from './validators.js';

const [inputs] = await Promise.all([buildBundle(), buildValidators()]);
await buildPage();
// The validators hold code of Ajv's, and the page holds Preact.
writeNotices([...inputs, 'node_modules/ajv', 'node_modules/preact']);
