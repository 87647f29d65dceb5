// Adds to openapi/ the API version that a release of Azure's JavaScript SDK sends:
//
//   npm install --prefix /tmp/sdk @azure/arm-containerservice
//   npm run import-api -- /tmp/sdk/node_modules/@azure/arm-containerservice
import { importApi } from './import.js';

const [sdkFolder, openapiFolder = 'openapi', ...extra] = process.argv.slice(2);
if (!sdkFolder || sdkFolder.startsWith('-') || extra.length > 0) {
  console.error('Usage: npm run import-api -- SDK_PACKAGE_FOLDER [OPENAPI_FOLDER]');
  process.exit(2);
}
try {
  console.log(importApi(sdkFolder, openapiFolder));
} catch (error) {
  console.error(`Nothing was imported. ${error.message}`);
  process.exit(1);
}
