import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { shortList } from '../../core/formats/lists.js';
import type { Applied } from '../driver.js';
import { readText } from '../read-text.js';
import type { Instance } from './client/state.js';
import { addressOf, argumentOf, callsOf, itemsUnder, textOf, type Item, type Module } from './configuration/modules.js';
import { providerOf, valueTextOf } from './configuration/providers.js';
import { repeatsOf, usesIn } from './configuration/references.js';
import { roleOf, runsForReal } from './copy/roles.js';
import { mayBeMadeUp, type Selection } from './copy/selection.js';
import { originAt } from './origins.js';

// Says what a check left out, and whether that may hide a cluster.

/** The text of an item, of the locals that it reads, and of the files that those name. */
function textBehind(item: Item, seen = new Set<Item>()): string {
  const { module } = item;
  const root = (callsOf(module).at(-1) ?? item).module;
  const files = [...textOf(item).matchAll(/file\(\s*\\?"(\$\{path\.module\}\/)?([^"$\\]+)/g)]
    .map(([, inModule, path = '']) => resolve(inModule ? module.folder : root.folder, path))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  const locals = usesIn(item.declarations, module).filter(({ item: each }) => each.kind === 'local' && !seen.has(each));
  return [
    textOf(item),
    ...files.map((file) => readText(file, basename(file))),
    ...locals.map((use) => textBehind(use.item, seen.add(use.item))),
  ].join('\n');
}

/** A template or a command that writes a cluster or a pool. */
const writesClusters = (item: Item) =>
  item.type.endsWith('_template_deployment')
    ? /ContainerService\/managedClusters(\/agentPools)?\\?"/i.test(textBehind(item))
    : /\baz\s+aks\s+(create|nodepool\s+add)\b/.test(textOf(item)) && argumentOf(item, 'provisioner') !== undefined;

/** Most maps of pools hold a made-up value, such as a subnet's id. It decides on instances only in a condition. */
const isFilteredByMadeUp = (item: Item, selection: Selection) =>
  [item, ...callsOf(item.module)].some((each) =>
    repeatsOf(each).some((repeat) => {
      const uses = usesIn([repeat], each.module);
      const texts = [
        valueTextOf(repeat),
        ...uses.filter((use) => use.item.kind === 'local').map((use) => textOf(use.item)),
      ];
      return (repeat.member.name === 'count' || /\sif\s|\?/.test(texts.join())) && mayBeMadeUp(uses, selection);
    }),
  );

export function coverageOf(root: Module, selection: Selection, failed: ReadonlySet<Item>, instances: Instance[]) {
  const result: Pick<Applied, 'problems' | 'skipped'> = { problems: [], skipped: [] };
  const problem = (item: Item, why: string) =>
    result.problems.push({
      message: `${addressOf(item)} was not checked: ${why}.`,
      ...originAt(item.declarations[0], item, '').place,
    });
  const resources = itemsUnder(root).filter(({ kind }) => kind === 'resource');
  const made = new Set(instances.map(({ item }) => item));

  for (const item of resources) {
    if (writesClusters(item)) problem(item, 'it makes a cluster or a pool with a template or a command');
    if (roleOf(item) !== 'aks' || failed.has(item)) continue;
    const repeats = [item, ...callsOf(item.module)].flatMap((each) => usesIn(repeatsOf(each), each.module));
    if (made.has(item)) {
      if (isFilteredByMadeUp(item, selection))
        result.skipped.push(`${addressOf(item)} may have more instances, because they depend on a made-up value.`);
    } else if (!runsForReal(item)) problem(item, `the provider ${providerOf(item)} is not one that a check runs`);
    else if (mayBeMadeUp(repeats, selection))
      problem(item, 'its count or for_each depends on a value that is not known');
    else result.skipped.push(`${addressOf(item)} has no instance with these variables.`);
  }

  const leftOut = [
    ...new Set(resources.filter((item) => !selection.kept.has(item) && !failed.has(item)).map(({ type }) => type)),
  ];
  if (leftOut.length > 0)
    result.skipped.push(`AKS's rules do not read these, so they were not applied: ${shortList(leftOut.sort())}.`);
  const provisioned = resources.filter((item) => argumentOf(item, 'provisioner')).map(addressOf);
  if (provisioned.length > 0) result.skipped.push(`The provisioners of these were not run: ${shortList(provisioned)}.`);
  return result;
}
