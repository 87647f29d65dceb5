import type { SourceFile } from '../configuration/files.js';
import { argumentOf, blocksOf, isResource, keyOf, membersOf } from '../configuration/modules.js';
import type { Declaration, Item, Module } from '../configuration/modules.js';
import { AZURERM, providerIn, requirementsOf, valueTextOf } from '../configuration/providers.js';
import { referencesIn, REPEATS, useOf, usesIn } from '../configuration/references.js';
import type { Replace } from '../syntax/model.js';
import { native } from '../syntax/native.js';
import { bodyOf, lifecycleOf, settingsOf } from './kept-members.js';
import type { Guidance } from './made-up-values.js';
import type { Selection } from './selection.js';
import { localNameOf, standInFor } from './stand-ins.js';

// Writes the copy block by block. What is not written here, such as a backend or a provisioner, cannot run.

export const MODULES_FOLDER = '.aks-emulator';
const ADDED_FILE = 'aks-emulator-added.tf';

export interface CopiedFile {
  /** From the root of the copy, with forward slashes. */
  path: string;
  text: string;
  module: Module;
  /** Absent for the file that holds what the check adds. */
  source?: SourceFile;
}

export interface Additions extends Guidance {
  /** More for `ignore_changes`. */
  ignored: ReadonlyMap<Item, string[]>;
  /** The ids of resources that exist already, by address. */
  imports: ReadonlyMap<string, string>;
  /** The same module must have the same folder in every attempt, because `init` runs only once. */
  numberOf: (module: Module) => number;
  /** Where the root's relative paths start. */
  pathOf: (module: Module) => string;
}

/** What a `depends_on` comes down to, when some of what it names is left out. */
function keptBehind(declarations: Declaration[], module: Module, kept: Set<Item>, seen = new Set<Item>()): Item[] {
  return usesIn(declarations, module).flatMap(({ item }) => {
    if (seen.has(item)) return [];
    seen.add(item);
    if (kept.has(item) && item.kind !== 'local') return item.kind === 'variable' ? [] : [item];
    return keptBehind(item.declarations, module, kept, seen);
  });
}

const isIgnoreChanges = ({ member }: Declaration) => member.name === 'ignore_changes';

/** The item's own `ignore_changes` and more, or undefined if its own can stay. */
function ignoredChangesOf(item: Item, more: string[] | undefined): string[] | undefined {
  const own = item.declarations.flatMap(lifecycleOf).findLast(isIgnoreChanges);
  if (!more || !own) return more;
  const text = valueTextOf(own);
  if (!text.startsWith('[')) return undefined;
  return [...(own.file.syntax === native ? membersOf(own).map(valueTextOf) : (JSON.parse(text) as string[])), ...more];
}

/** A module that is checked on its own has no provider blocks. azurerm needs one, and so does each alias. */
function missingProviders(root: Module, { modules, providers }: Selection): string[] {
  const hasAzurerm = [...modules].some((module) =>
    blocksOf(module, 'provider').some(({ member }) => providerIn(module, member.labels[0] ?? '') === AZURERM),
  );
  if (hasAzurerm) return [];
  const aliases = requirementsOf(root)
    .flatMap(membersOf)
    .filter(({ member }) => member.name === 'configuration_aliases')
    .flatMap((list) => valueTextOf(list).match(/[\w-]+\.[\w-]+/g) ?? [])
    .filter((reference) => providers.has(providerIn(root, reference)));
  return ['azurerm', ...aliases].map((reference) => {
    const [name = '', alias] = reference.split('.');
    const features = providerIn(root, name) === AZURERM ? ['features {}'] : [];
    return native.writeBlock(
      'provider',
      [name],
      [...(alias ? [native.writeLiteral('alias', alias)] : []), ...features],
    );
  });
}

function copyModule(module: Module, selection: Selection, names: string[], additions: Additions): CopiedFile[] {
  const { kept, standIns, providers } = selection;
  const { subscription, forms, imports, ignored, numberOf, pathOf } = additions;
  const folderOf = (each: Module) => (each.call ? `${MODULES_FOLDER}/${numberOf(each)}/` : '');
  const isUsed = (reference: string) => providers.has(providerIn(module, reference));

  const replace: Replace = (reference) => {
    const [first, second] = reference.steps;
    if (first?.name === 'path' && second?.name === 'module')
      return { steps: 2, text: native.writeLiteral('', pathOf(module)).slice(' = '.length) };
    const use = useOf(reference, module);
    return use && standIns.has(use.item) ? { steps: use.length, text: `local.${localNameOf(use.item)}` } : undefined;
  };
  const copy = ({ file, member }: Declaration) => file.syntax.copy(member, file.text, replace);
  const named = (block: Declaration, ...wanted: string[]) =>
    membersOf(block).filter(({ member }) => wanted.includes(member.name));

  function dependenciesOf(block: Declaration, item: Item): string[] {
    const others = keptBehind(named(block, 'depends_on'), module, kept, new Set([item])).map(({ key }) => key);
    return others.length > 0 ? [block.file.syntax.writeReferences('depends_on', others)] : [];
  }

  function lifecycleIn(block: Declaration, item?: Item): string[] {
    const all = item && ignoredChangesOf(item, ignored.get(item));
    const members = [
      ...lifecycleOf(block)
        .filter((each) => !all || !isIgnoreChanges(each))
        .map(copy),
      ...(all ? [block.file.syntax.writeReferences('ignore_changes', all)] : []),
    ];
    return members.length > 0 ? [block.file.syntax.writeBlock('lifecycle', [], members)] : [];
  }

  function callOf(block: Declaration, child: Module): string[] {
    const { syntax } = block.file;
    const isPassed = ({ member }: Declaration) => {
      const variable = child.items.get(`var.${member.name}`);
      return REPEATS.includes(member.name) || (variable !== undefined && kept.has(variable));
    };
    const passed = named(block, 'providers')
      .flatMap(membersOf)
      .filter((entry) => isUsed(valueTextOf(entry)));
    return [
      syntax.writeLiteral('source', `${module.call ? '../..' : '.'}/${folderOf(child)}`),
      ...membersOf(block).filter(isPassed).map(copy),
      ...(passed.length > 0 ? [syntax.writeObject('providers', passed.map(copy))] : []),
    ];
  }

  /** The members that the copy's block has, or undefined if the block is left out. */
  function contentOf(block: Declaration): string[] | undefined {
    const { syntax } = block.file;
    const { name, labels } = block.member;
    const item = module.items.get(keyOf(block.member) ?? '');
    if (item?.kind === 'variable' && !kept.has(item))
      return module.call ? undefined : [syntax.writeLiteral('default', null)];
    if (item && !kept.has(item)) return undefined;
    if (item?.child) return [...callOf(block, item.child), ...dependenciesOf(block, item)];
    if (item)
      return [
        ...bodyOf(block).map(copy),
        ...(isResource(item) ? lifecycleIn(block, item) : []),
        ...dependenciesOf(block, item),
      ];
    if (name === 'provider') return isUsed(labels[0] ?? '') ? settingsOf(block).map(copy) : undefined;
    if (name === 'moved' || name === 'removed') {
      const ends = named(block, 'from', 'to').map(({ file, member }) =>
        syntax.copy(member, file.text, () => undefined),
      );
      return [...ends, ...lifecycleIn(block)];
    }
    if (name === 'locals') {
      const isKept = ({ member }: Declaration) => kept.has(module.items.get(`local.${member.name}`) as Item);
      return membersOf(block).filter(isKept).map(copy);
    }
    if (name !== 'terraform') return undefined;
    const required = named(block, 'required_providers').map((each) => {
      const entries = membersOf(each).filter(({ member }) => isUsed(member.name));
      return syntax.writeBlock('required_providers', [], entries.map(copy));
    });
    return [...named(block, 'required_version', 'experiments').map(copy), ...required];
  }

  const locals = [...standIns]
    .filter(([item]) => item.module === module)
    .map(
      ([item, paths]) => `${localNameOf(item)} = ${standInFor(item, paths, { replace, subscription, forms, names })}`,
    );
  const added = [native.writeBlock('locals', [], locals)];
  if (!module.call) {
    added.push(...missingProviders(module, selection));
    for (const [address, id] of imports)
      added.push(native.writeBlock('import', [], [`to = ${address}`, native.writeLiteral('id', id)]));
  }
  const copied = module.files.map((file) => {
    const blocks = file.blocks.flatMap((member) => {
      const members = contentOf({ file, member });
      return members ? [file.syntax.writeBlock(member.name, member.labels, members)] : [];
    });
    return { path: folderOf(module) + file.name, text: file.syntax.writeFile(blocks), module, source: file };
  });
  return [...copied, { path: folderOf(module) + ADDED_FILE, text: native.writeFile(added), module }];
}

export function rewrite(selection: Selection, additions: Additions): CopiedFile[] {
  const references = [...selection.kept].flatMap(({ declarations }) => declarations.flatMap(referencesIn));
  const read = references.flatMap(({ steps }) => steps.slice(1).flatMap(({ name }) => name ?? []));
  const types = [...selection.kept].flatMap((item) => (item.kind === 'variable' && argumentOf(item, 'type')) || []);
  // A variable's type demands attributes that nothing may read.
  const demanded = types.flatMap(
    (type) => valueTextOf(type).match(/[\w-]+(?=\s*=\s*(string|list|set|map|any))/g) ?? [],
  );
  const names = [...new Set([...read, ...demanded])];
  return [...selection.modules].flatMap((module) => copyModule(module, selection, names, additions));
}
