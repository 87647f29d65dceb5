import type { Document, Operation } from './document.js';

/** A read-only view of all documents. Documents are never changed in place. */
export interface State {
  document(key: string): Document | undefined;
  /** The documents directly in a scope: a resource group, or a subscription, whose groups are among them. */
  documentsIn(scopeKey: string): Document[];
  documentOfOperation(operationId: string): Document | undefined;
  /** The keys of the subscriptions that hold a resource, such as `/subscriptions/{guid}`. */
  subscriptionKeys(): string[];
}

/** Documents to store, or with undefined to delete. The last one is the one to write last. */
export type Changes = ReadonlyMap<string, Document | undefined>;

export const scopeKeyOf = (documentKey: string): string =>
  /^\/subscriptions\/[^/]+(\/resourcegroups\/[^/]+(?=\/))?/.exec(documentKey)?.[0] ?? '';

export const isRunning = ({ status }: Operation): boolean => status === 'InProgress';

/** How long the operations of a deleted resource can still be polled. */
const KEEP_ENDED_MS = 60 * 60 * 1000;

/** When time next changes a document: an operation ends, or the trace of a deleted resource expires. */
export function dueAtOf({ resources, operations }: Document): number | undefined {
  const running = operations.filter(isRunning);
  if (running.length > 0) return Math.min(...running.map(({ dueAt }) => dueAt));
  if (Object.keys(resources).length > 0) return undefined;
  return Math.max(0, ...operations.map(({ dueAt }) => dueAt)) + KEEP_ENDED_MS;
}

/** The documents, indexed so that a request costs the same among ten clusters as among ten thousand. */
export class MemoryState implements State {
  readonly #documents = new Map<string, Document>();
  readonly #keysByScope = new Map<string, Set<string>>();
  readonly #keyByOperation = new Map<string, string>();
  readonly #dueAt = new Map<string, number>();
  /** Nothing is due before this, which spares most requests the search. */
  #quietUntil = Infinity;

  document(key: string): Document | undefined {
    return this.#documents.get(key);
  }

  documents(): Document[] {
    return [...this.#documents.values()];
  }

  documentsIn(scopeKey: string): Document[] {
    return [...(this.#keysByScope.get(scopeKey) ?? [])].flatMap((key) => this.#documents.get(key) ?? []);
  }

  documentOfOperation(operationId: string): Document | undefined {
    return this.#documents.get(this.#keyByOperation.get(operationId) ?? '');
  }

  subscriptionKeys(): string[] {
    const holdsResource = (scopeKey: string) =>
      this.documentsIn(scopeKey).some(({ resources }) => Object.keys(resources).length > 0);
    return [...this.#keysByScope.keys()].filter((key) => /^\/subscriptions\/[^/]+$/.test(key) && holdsResource(key));
  }

  /** The document that has been due for longest, if any is due. */
  firstDue(now: number): Document | undefined {
    if (now < this.#quietUntil) return undefined;
    let [firstKey, firstTime] = ['', Infinity];
    for (const [key, time] of this.#dueAt) if (time < firstTime) [firstKey, firstTime] = [key, time];
    this.#quietUntil = firstTime;
    return firstTime <= now ? this.#documents.get(firstKey) : undefined;
  }

  set(key: string, document: Document | undefined): void {
    const scope = scopeKeyOf(key);
    const siblings = this.#keysByScope.get(scope) ?? new Set();
    for (const { id } of this.#documents.get(key)?.operations ?? []) this.#keyByOperation.delete(id);
    this.#dueAt.delete(key);

    if (!document) {
      this.#documents.delete(key);
      siblings.delete(key);
      if (siblings.size === 0) this.#keysByScope.delete(scope);
      return;
    }
    this.#documents.set(key, document);
    this.#keysByScope.set(scope, siblings.add(key));
    for (const { id } of document.operations) this.#keyByOperation.set(id, key);
    const dueAt = dueAtOf(document);
    if (dueAt === undefined) return;
    this.#dueAt.set(key, dueAt);
    this.#quietUntil = Math.min(this.#quietUntil, dueAt);
  }
}
