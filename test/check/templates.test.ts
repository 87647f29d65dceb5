import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { aCluster, aPool, CLUSTER } from '../support/arm.js';
import { found, project, stack, testStack } from './templates/stack.js';

const TYPE = 'Microsoft.ContainerService/managedClusters';
const schema = (name) => `https://schema.management.azure.com/schemas/2019-04-01/${name}.json#`;
const template = (resources, rest = {}) => ({
  $schema: schema('deploymentTemplate'),
  contentVersion: '1.0.0.0',
  resources,
  ...rest,
});
const cluster = (overrides = {}) => ({ type: TYPE, apiVersion: '2025-10-01', name: 'c1', ...aCluster(overrides) });
const pool = (properties = {}, rest = {}) => ({
  type: `${TYPE}/agentPools`,
  apiVersion: '2025-10-01',
  name: 'c1/work',
  properties: aPool(properties),
  ...rest,
});
const nested = (name, properties, rest = {}) => ({
  ...{ type: 'Microsoft.Resources/deployments', apiVersion: '2022-09-01', name, ...rest },
  properties: { mode: 'Incremental', expressionEvaluationOptions: { scope: 'inner' }, ...properties },
});
const TOO_MANY = { maxPods: 500 };
const OTHERS = (path) => `reference(resourceId('elsewhere', '${path}', 'other'), '2024-01-01')`;

async function checked(resources, rest = {}, options = {}) {
  const made = project({ 'main.json': template(resources, rest) });
  return { ...(await made.check('main.json', options)), placeOf: (text) => made.placeOf('main.json', text) };
}
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);

testStack(test, 'stack.json');

describe('places', () => {
  test('a property that is not written is traced to the object around it', async () => {
    const report = await checked([{ ...pool(), properties: "[variables('pool')]" }], {
      variables: { pool: aPool(TOO_MANY) },
    });
    expect(found(report)).toEqual([`max-pods-above-limit ${report.placeOf('"properties"')}`]);
  });

  test('the item of a list is found, in any letter case', async () => {
    const pools = [
      { name: 'a', ...aPool({ mode: 'System', maxPods: 30 }) },
      { name: 'b', ...aPool({ MaxPods: 500 }) },
    ];
    const report = await checked([cluster({ properties: { agentPoolProfiles: pools } })]);
    expect(found(report)).toEqual([`max-pods-above-limit ${report.placeOf('500')}`]);
  });

  test('a template in the outer scope is traced past a resource that is skipped', async () => {
    const skipped = { ...cluster(), condition: false, resources: [pool({}, { name: 'c1/other' })] };
    const properties = {
      expressionEvaluationOptions: { scope: 'outer' },
      template: template([skipped, pool(TOO_MANY)]),
    };
    const report = await checked([nested('pools', properties)]);
    expect(found(report)).toEqual([`max-pods-above-limit ${report.placeOf('500')}`]);
  });

  test('`comments` switch a rule off, but not for the next resource on the line', async () => {
    const quiet = pool(TOO_MANY, { name: 'c1/quiet', comments: 'aks-emulator:ignore max-pods-above-limit' });
    const report = await project({ 'main.json': JSON.stringify(template([pool(TOO_MANY), quiet])) }).check('main.json');
    expect(report.findings.map(({ resource }) => resource)).toEqual(['managedClusters/c1/agentPools/work']);
  });

  test('a template for a subscription makes its own group', async () => {
    const group = {
      type: 'Microsoft.Resources/resourceGroups',
      apiVersion: '2022-09-01',
      name: 'own',
      location: '[deployment().location]',
    };
    const module = nested(
      'aks',
      { template: template([cluster({ pool: TOO_MANY })]) },
      { resourceGroup: 'own', dependsOn: ['own'] },
    );
    const report = await checked([group, module], { $schema: schema('subscriptionDeploymentTemplate') });
    expect(found(report)).toEqual([`max-pods-above-limit ${report.placeOf('500')}`]);
    expect(report.placeholders.join()).not.toContain('own');
  });
});

describe('parameters', () => {
  const parameters = { pods: { type: 'int' }, taints: { type: 'array', defaultValue: [] } };
  const main = template(
    [cluster({ pool: { maxPods: "[parameters('pods')]", nodeTaints: "[parameters('taints')]" } })],
    { parameters },
  );
  const file = (pods) => ({ $schema: schema('deploymentParameters'), parameters: { pods: { value: pods } } });

  test('come from files, JSON and assignments, and the last one wins', async () => {
    const { pathOf, check } = project({ 'main.json': main, 'many.json': file(500) });
    const rulesWith = async (...given) => rulesOf(await check('main.json', { parameters: given }));
    expect(await rulesWith(pathOf('many.json'))).toEqual(['max-pods-above-limit']);
    expect(await rulesWith('pods=30', `@${pathOf('many.json')}`)).toEqual(['max-pods-above-limit']);
    expect(await rulesWith('{"pods": {"value": 500}}', 'PODS=30', 'taints=["a=b:NoSchedule"]')).toEqual([
      'system-pool-restricted-taint',
    ]);
  });

  test('come from the file beside the template if none is given', async () => {
    const report = await project({ 'main.json': main, 'main.parameters.json': file(500) }).check('main.json');
    expect(rulesOf(report)).toEqual(['max-pods-above-limit']);
    expect(report.skipped).toEqual([expect.stringContaining('main.parameters.json were used')]);
  });

  test("are the base revision's own, or else today's", async () => {
    const { commit, write, pathOf, check } = project({ 'main.json': main, 'prod.json': file(30) });
    commit();
    write('main.json', { ...main, parameters: { ...parameters, added: { type: 'bool' } } });
    for (const name of ['prod.json', 'new.json']) write(name, file(40));
    const against = (name) => check('main.json', { base: 'HEAD', parameters: [pathOf(name), 'added=true'] });
    expect(rulesOf(await against('prod.json'))).toEqual(['max-pods-immutable']);
    expect((await against('new.json')).outcome).toBe('passed');
  });

  test.for([
    [[], /'pods' has no value/],
    [['pods=many'], /must be an integer/],
    [['pods=30', 'taints=[secret'], /'taints' is not JSON: it goes wrong at line 1, column 2\.$/],
    [['pods=30', 'typo=1'], /'typo' in the parameters file are not valid/],
    [['absent.json'], /no parameter file absent.json/],
  ])('%j is a problem', async ([given, message]) => {
    const report = await project({ 'main.json': main }).check('main.json', { parameters: given });
    expect(report).toMatchObject({ outcome: 'incomplete', problems: [{ message: expect.stringMatching(message) }] });
  });

  test('that are secret get placeholders', async () => {
    const linuxProfile = {
      adminUsername: "[parameters('user')]",
      ssh: { publicKeys: [{ keyData: "[parameters('key')]" }] },
    };
    const vault = {
      keyVault: { id: '/subscriptions/a/resourceGroups/b/providers/Microsoft.KeyVault/vaults/v' },
      secretName: 'user',
    };
    const report = await checked(
      [cluster({ properties: { linuxProfile } })],
      { parameters: { key: { type: 'secureString' }, user: { type: 'string' } } },
      { parameters: [JSON.stringify({ user: { reference: vault } })] },
    );
    expect(report).toMatchObject({
      outcome: 'passed',
      placeholders: ["the secure parameter 'key'", "the vault 'v' with the secret 'user'"],
    });
  });
});

test('regions are compared only if the region of the group is known', async () => {
  const { commit, write, check } = project({
    'main.json': template([cluster({ location: '[resourceGroup().location]' })]),
  });
  commit();
  write('main.json', template([cluster({ location: 'westeurope' })]));
  expect(await check('main.json', { base: 'HEAD' })).toMatchObject({
    outcome: 'passed',
    placeholders: [expect.stringContaining('--location')],
  });
  expect(rulesOf(await check('main.json', { base: 'HEAD', location: 'eastus' }))).toEqual(['location-immutable']);
  expect((await check('main.json', { location: 'nowhere' })).problems[0].message).toMatch(
    /group .* cannot be made.*nowhere/,
  );
});

describe('a seed', () => {
  const seed = { id: CLUSTER, ...aCluster({ location: 'westeurope', pool: { maxPods: 30 } }) };
  const inGroup = (overrides) => cluster({ location: '[resourceGroup().location]', ...overrides });

  test('gives the subscription, the group and the region', async () => {
    const report = await checked([inGroup({ pool: { maxPods: 40 } })], {}, { seed });
    expect(rulesOf(report)).toEqual(['max-pods-immutable']);
    expect(report).toMatchObject({ placeholders: [], skipped: [] });
  });

  test('whose cluster is never written is named', async () => {
    const { skipped } = await checked([{ ...inGroup({}), name: 'another' }], {}, { seed });
    expect(skipped).toEqual([expect.stringContaining(CLUSTER)]);
  });
});

describe('what another stack made', () => {
  test('has every property and key, and the mistake beside them is found', async () => {
    const tags = {
      issuer: `[${OTHERS(TYPE)}.oidcIssuerProfile.issuerURL]`,
      key: "[listKeys(resourceId('Microsoft.Storage/storageAccounts', 'other'), '2023-01-01').keys[0].value]",
    };
    const vnetSubnetID = `[${OTHERS('Microsoft.Network/virtualNetworks')}.subnets[2].id]`;
    const report = await checked([cluster({ tags, pool: { vnetSubnetID, ...TOO_MANY } })]);
    expect(rulesOf(report)).toEqual(['max-pods-above-limit']);
    expect(report.problems).toEqual([]);
    expect(report.placeholders.filter((each) => each.endsWith('/other'))).toHaveLength(3);
  });

  test('counts as present, but chooses no value for a rule to judge', async () => {
    const guid = `${OTHERS('Microsoft.Network/virtualNetworks')}.resourceGuid`;
    const rulesFor = async (other) =>
      rulesOf(await checked([cluster({ pool: { maxPods: `[if(equals(${guid}, ${other}), 30, 500)]` } })]));
    expect(await rulesFor('null()')).toEqual(['max-pods-above-limit']);
    expect(await rulesFor("'prod'")).toEqual([]);
  });

  test('is not compared with what the template then writes over it', async () => {
    const read = nested('read', {
      template: template([], {
        outputs: { a: { type: 'string', value: `[reference(resourceId('${TYPE}', 'c1'), '2025-10-01').fqdn]` } },
      }),
    });
    const report = await checked([
      read,
      { ...cluster({ location: 'westeurope', properties: { dnsPrefix: 'own' } }), dependsOn: ['read'] },
    ]);
    expect(report).toMatchObject({ outcome: 'passed', findings: [] });
  });

  test('does not fool onlyIfNotExists', async () => {
    const resources = {
      work: pool(),
      cluster: { ...cluster({ pool: TOO_MANY }), dependsOn: ['work'], '@options': { onlyIfNotExists: [] } },
    };
    expect(rulesOf(await checked(resources, { languageVersion: '2.0' }))).toEqual(['max-pods-above-limit']);
  });
});

describe('a resource that cannot be deployed', () => {
  test("does not hide the cluster behind it if it is not AKS's", async () => {
    const resources = {
      admins: { import: 'graph', type: 'Microsoft.Graph/groups@v1.0', properties: {} },
      policy: nested('policy', { template: template([]) }, { scope: '/' }),
      cluster: {
        ...cluster({
          pool: TOO_MANY,
          tags: { admins: "[reference('admins').id]", policy: "[reference('policy').outputs.id.value]" },
        }),
        dependsOn: ['admins', 'policy'],
      },
    };
    const report = await checked(resources, { languageVersion: '2.0' });
    expect(rulesOf(report)).toEqual(['max-pods-above-limit']);
    expect(report).toMatchObject({
      problems: [],
      skipped: [expect.stringMatching(/^admins .*NotEmulated/), expect.stringMatching(/^policy /)],
    });
  });

  const NETWORK = OTHERS('Microsoft.Network/virtualNetworks');
  const withUnknown = (resource, value = `[${NETWORK}.enableVmProtection]`, variables = {}) =>
    nested('inner', {
      parameters: { unknown: { value } },
      template: template([resource], { parameters: { unknown: { type: 'bool' } }, variables }),
    });
  const UNKNOWN = "[parameters('unknown')]";
  const other = (properties) => ({ ...cluster(), name: 'c2', properties });

  test.for([
    [
      'a linked template',
      nested('linked', { templateLink: { uri: 'https://example.invalid/aks.json' } }),
      /linked templates/,
    ],
    [
      'a module with a bad parameter',
      nested('bad', { template: template([pool()], { parameters: { a: { type: 'int' } } }) }),
      /'a' is not provided/,
    ],
    ['an unknown condition', withUnknown(pool({}, { condition: UNKNOWN })), /condition/],
    [
      'a comparison with the unknown',
      withUnknown(pool({}, { condition: "[equals(parameters('unknown'), true())]" })),
      /condition/,
    ],
    [
      "a comparison in a module's parameter",
      withUnknown(pool({}, { condition: UNKNOWN }), `[startsWith(${NETWORK}.flowTimeoutInMinutes, '1')]`),
      /condition/,
    ],
    [
      'a comparison in a variable',
      withUnknown(pool({}, { condition: "[variables('is').wanted]" }), undefined, {
        is: { wanted: "[contains(createArray('a', 'b'), parameters('unknown'))]" },
      }),
      /condition/,
    ],
    [
      'a list that is filtered by the unknown',
      withUnknown(pool({}, { copy: { name: 'pools', count: "[length(variables('wanted'))]" } }), undefined, {
        wanted: "[filter(createArray('a'), lambda('x', equals(lambdaVariables('x'), parameters('unknown'))))]",
      }),
      /loop/,
    ],
    ['an unknown count', withUnknown(pool({}, { copy: { name: 'pools', count: UNKNOWN } })), /loop/],
    ['unknown properties', withUnknown(other(UNKNOWN)), /not known/],
    [
      'unknown pools',
      withUnknown(other({ copy: [{ name: 'agentPoolProfiles', count: UNKNOWN, input: {} }] })),
      /not known/,
    ],
    [
      'a mistake in an expression',
      { type: 'A.B/c', apiVersion: '2020-01-01', name: 'c', tags: "[variables('typo')]" },
      /'typo' is not found/,
    ],
  ])('is a problem if it is %s', async ([, resource, message]) => {
    const report = await checked([cluster(), resource]);
    expect(report).toMatchObject({
      outcome: 'incomplete',
      problems: [{ message: expect.stringMatching(message), line: expect.any(Number) }],
    });
  });
});

describe('a file that cannot be checked', () => {
  test.for([
    ['{\n  "resources": [\n}', /is not JSON/, 3],
    [template([], { $schema: schema('tenantDeploymentTemplate') }), /tenant are not emulated/, 2],
    [template([{ dependsOn: ['absent'], ...cluster() }]), /'absent' is not defined/, 6],
    [{ $schema: schema('deploymentParameters') }, /this file with --parameters/, undefined],
    [Buffer.from('{"caf\xe9": 1}', 'latin1'), /Save it as UTF-8/, undefined],
  ])('is a problem that names the cause: %#', async ([content, message, line]) => {
    const { problems } = await project({ 'main.json': content }).check('main.json');
    expect(problems.map((problem) => [problem.message, problem.line])).toEqual([
      [expect.stringMatching(message), line],
    ]);
  });

  test('is Bicep without a compiler', async () => {
    const { folder, check } = stack();
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('PATH', folder).stubEnv('AZURE_CONFIG_DIR', folder);
    expect((await check('stack.bicep')).problems).toEqual([{ message: expect.stringContaining('az bicep install') }]);
  });
});
