import { redact } from '../controls/redact.js';
import { readError } from '../formats/error-body.js';
import { isObject, sameText, type Json } from '../formats/json.js';
import type { OperationContext, RequestContext } from '../model/context.js';
import type { StoredResource } from '../model/document.js';
import type { Draft } from '../model/draft.js';
import { parseServiceHost } from '../model/hosts.js';
import { isGroup, parsePath, pathError, type ResourceId } from '../model/ids.js';
import { queryOf, type HttpReply, type HttpRequest } from '../model/messages.js';
import { masked, textsIn } from '../model/secrets.js';
import { AKS, POOL_TYPE } from '../providers/aks/model/resources.js';
import type { Inspector } from '../rules/inspector.js';
import type { Rule, Violation } from '../rules/rule.js';
import { addPlaceholder } from '../seeds/index.js';
import { readBodyIfJson } from '../templates/index.js';
import { certainOf } from './made-up.js';
import { missingFor } from './placeholders.js';

/** A refusal or a warning about one resource, before it is traced to a line. */
export interface Objection {
  level: 'error' | 'warning';
  id: ResourceId;
  rule: string;
  code: string;
  message: string;
  cause: string;
  fix: string;
  /** As a path into the request body. */
  property?: string;
}

/** An accepted write. */
export interface Write {
  id: ResourceId;
  method: string;
  apiVersion: string;
  body: Json | undefined;
}

/** These only tell a client to wait for another operation, and a deployment does. */
const ABOUT_TIMING = /^(operation-(in-progress|on-deleting)-|cluster-write-during-)/;
const ADDRESS = /^\d+(\.\d+){3}(\/\d+)?$/;

const isAboutAllPools = (subject: unknown) => isObject(subject) && 'pools' in subject;

export const isOfAks = ({ type }: { type: string }): boolean => sameText(type.split('/', 1)[0], AKS);

/** What one check learns from the requests of a client. */
export class Inspection implements Inspector {
  /** Set while a client only reads what it expects to exist, as Terraform's data sources do in a plan. */
  isReading = false;
  objections: Objection[] = [];
  writes: Write[] = [];
  /** The resources that were made up, by the key of their id. */
  readonly placeholders = new Map<string, ResourceId>();
  /** Values that cannot carry a placeholder's mark. No rule judges them. */
  readonly madeUpValues = new Set<string>();
  /** The keys of resources that get a placeholder whenever they are read. */
  readonly expected = new Set<string>();
  /** The values that the code marks as sensitive. */
  readonly secrets: string[] = [];
  /** What a client has asked for in vain, and not made since. */
  readonly #missed = new Map<string, ResourceId>();
  readonly #written = new Set<string>();
  readonly #created = new Set<string>();
  /** For the objections that read the network: whether they still hold in a later state. */
  readonly #stillHolds = new WeakMap<Objection, (state: Draft) => boolean>();

  /** Keeps what was built, and forgets how. */
  startAgain(): void {
    this.objections = [];
    this.writes = [];
  }

  /** The objections, once all is built. One that the rest of the code has since mended depends on a race, and only warns. */
  settled({ state }: OperationContext): Objection[] {
    return this.objections.map((objection) => {
      if (this.#stillHolds.get(objection)?.(state) ?? true) return objection;
      const cause = 'The code mends this, but nothing makes the cluster or pool wait for that, so Azure may refuse it.';
      return { ...objection, level: 'warning', cause, fix: 'Make it depend on the rest of its network.' };
    });
  }

  /** The resources that a client's error names, that it did not find, and that could have placeholders next time. */
  missedIn(error: string): ResourceId[] {
    const isNamed = ({ name, key, type }: ResourceId) =>
      error.includes(`"${name}"`) && !this.expected.has(key) && !sameText(type, POOL_TYPE);
    return [...this.#missed.values()].filter(isNamed);
  }

  isPlaceholder = (resource: StoredResource | undefined): boolean =>
    resource?.hidden?.isPlaceholder === true && !this.#written.has(resource.id.toLowerCase());

  /** As opposed to what a seed or a placeholder has. A cluster's first pool is made with it. */
  isMadeByCode({ key, type, parent }: ResourceId): boolean {
    return this.#created.has(key) || (sameText(type, POOL_TYPE) && this.#created.has(parent?.key ?? ''));
  }

  prepare(context: RequestContext): void {
    const { method, sentBy, headers } = context.request;
    if (method === 'PUT' && !context.state.get(context.target.resource)) this.#created.add(context.target.resource.key);
    const isReference = sentBy !== undefined && headers['if-none-match'] === undefined;
    const id = missingFor(context, this.isReading || isReference || this.expected.has(context.target.resource.key));
    if (!id || this.#belongsToOwn(id, context) || !addPlaceholder(id, context)) return;
    this.placeholders.set(id.key, id);
    for (let each: ResourceId | undefined = id; each; each = each.parent) {
      const resource = context.state.get(each);
      if (!this.isPlaceholder(resource)) continue;
      const isMadeUp = (text: string) => ADDRESS.test(text) || text === resource?.body.location;
      for (const text of textsIn(resource?.body).filter(isMadeUp)) this.madeUpValues.add(text);
    }
  }

  /** What a write needs under a resource or a group of the code's own is the code's to make. */
  #belongsToOwn({ parent }: ResourceId, { request }: RequestContext): boolean {
    return request.method === 'PUT' && parent !== undefined && !isGroup(parent) && this.#written.has(parent.key);
  }

  take<Subject>(rule: Rule<Subject>, subject: Subject, found: Violation[], context: RequestContext): Violation[] {
    const { request, target, dryRun } = context;
    if (ABOUT_TIMING.test(rule.id) || request.method === 'GET' || parseServiceHost(request.headers.host)) return found;
    // The real write follows.
    if (dryRun) return [];
    const body = readBodyIfJson(request.body);
    const madeUp = { isPlaceholder: this.isPlaceholder, values: this.madeUpValues };
    const { id, cause, fix, onlyWarns } = rule;
    for (const { path, error } of certainOf(found, { rule, subject, body }, madeUp, context)) {
      const level = onlyWarns ? 'warning' : 'error';
      const { code, message, target: named } = error;
      if (isAboutAllPools(subject) && this.#isOverLimit(target.resource, id, message)) continue;
      const added = this.#add(
        { level, id: target.resource, rule: id, code, message, cause, fix, property: path ?? named },
        request,
      );
      if (added && isAboutAllPools(subject))
        this.#stillHolds.set(added, (state) => rule.violations(subject, { ...context, state }).length > 0);
    }
    return [];
  }

  answered(request: HttpRequest, { status, body, refusal }: HttpReply): void {
    const { method, url } = request;
    if (pathError(url)) return;
    const id = parsePath(url).resource;
    if (method === 'GET' && status === 404) this.#missed.set(id.key, id);
    if (!['PUT', 'PATCH', 'DELETE'].includes(method)) return;
    this.#missed.delete(id.key);
    if (status < 400) {
      this.#written.add(id.key);
      this.writes.push({
        id,
        method,
        apiVersion: queryOf(url).get('api-version') ?? '',
        body: readBodyIfJson(request.body),
      });
    } else if (status === 400 && !refusal && isOfAks(id)) {
      const { code = '', message = '' } = readError(body);
      const [cause, fix] = ['Azure cannot read the request.', 'Mend what the message names.'];
      this.#add({ level: 'error', id, rule: 'request-not-understood', code, message, cause, fix }, request);
    }
  }

  /** Once a cluster's pools need too much of something, each further pool would be refused with a higher total. */
  #isOverLimit({ documentKey }: ResourceId, rule: string, message: string): boolean {
    const withoutTotals = (text: string) => text.replace(/(?<= )\d+(?= )/g, '');
    return this.objections.some(
      (other) =>
        other.rule === rule &&
        other.id.documentKey === documentKey &&
        other.message !== message &&
        withoutTotals(other.message) === withoutTotals(message),
    );
  }

  /** AKS gives one answer about a value, and clients send the same value again in later requests. */
  #add(objection: Objection, request: HttpRequest): Objection | undefined {
    const { id, level, rule, property } = objection;
    const isKnown = (other: Objection) =>
      other.id.key === id.key &&
      other.property === property &&
      (other.rule === rule ? other.message === message : property !== undefined && other.level === level);
    const secrets = [...redact(readBodyIfJson(request.body) ?? null).secrets, ...(request.sentBy?.secrets ?? [])];
    const message = masked(objection.message, secrets);
    if (this.objections.some(isKnown)) return undefined;
    this.objections.push({ ...objection, message });
    return this.objections.at(-1);
  }
}
