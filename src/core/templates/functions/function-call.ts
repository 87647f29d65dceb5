import { isObject, type Json, type JsonObject } from '../../formats/json.js';
import { spend } from '../budget.js';
import { TemplateError } from '../error.js';
import type { Expression } from '../parser.js';
import { placeholderIn } from '../placeholder.js';
import type { Scope } from '../scope.js';
import { isInteger, typeName } from '../values.js';

/** The lambda variables in scope, innermost first, by lower-cased name. */
export type Bindings = { name: string; value: Json; outer: Bindings } | undefined;

export interface BuiltIn {
  arity: [least: number, most: number];
  /** Its arguments are evaluated only when it reads them, as `if` needs. */
  lazy?: true;
  /** Its work does not grow with the size of its arguments, so it is not charged for them. */
  cheap?: true;
  /** If its first argument is a placeholder, that is the result: counting or cutting its text would mean nothing. */
  keepsPlaceholder?: true;
  /** Its answer for a placeholder would be a guess. */
  compares?: true;
  run(call: FunctionCall): Json;
}

export type FunctionTable = Record<string, BuiltIn>;

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];

/** One call of a built-in function: its arguments, each evaluated once, on demand, and checked for type. */
export class FunctionCall {
  private readonly evaluated: Json[] = [];
  private lambdaResult: Json = null;
  private failure?: TemplateError;

  constructor(
    readonly name: string,
    private readonly args: Expression[],
    readonly scope: Scope,
    readonly bindings: Bindings,
    private readonly run: (expression: Expression, scope: Scope, bindings: Bindings) => Json,
  ) {}

  get count(): number {
    return this.args.length;
  }

  expectCount(least: number, most: number): void {
    if (this.count >= least && this.count <= most) return;
    const range = most === Infinity ? `at least ${least}` : least === most ? least : `${least} to ${most}`;
    throw new TemplateError(
      `Unable to evaluate template language function '${this.name}': function requires ${range} argument(s) while ${this.count} were provided.`,
    );
  }

  value(index: number): Json {
    const known = this.evaluated[index];
    if (known !== undefined) return known;
    const arg = this.args[index];
    return (this.evaluated[index] = arg ? this.run(arg, this.scope, this.bindings) : null);
  }

  /** Reads each argument in turn with `read`. */
  each<T>(read: (index: number) => T): T[] {
    return this.args.map((_, index) => read(index));
  }

  values(): Json[] {
    return this.each((index) => this.value(index));
  }

  strings(): string[] {
    return this.each((index) => this.string(index));
  }

  string(index: number): string {
    const value = this.value(index);
    return typeof value === 'string' ? value : this.wrongType(index, 'a string');
  }

  integer(index: number): number {
    const value = this.value(index);
    return isInteger(value) ? value : this.wrongType(index, 'an integer');
  }

  boolean(index: number): boolean {
    const value = this.value(index);
    return typeof value === 'boolean' ? value : this.wrongType(index, 'a boolean');
  }

  array(index: number): Json[] {
    const value = this.value(index);
    return Array.isArray(value) ? value : this.wrongType(index, 'an array');
  }

  object(index: number): JsonObject {
    const value = this.value(index);
    return isObject(value) ? value : this.wrongType(index, 'an object');
  }

  sequence(index: number): string | Json[] {
    const value = this.value(index);
    return typeof value === 'string' || Array.isArray(value) ? value : this.wrongType(index, 'an array or a string');
  }

  /** An argument written as `lambda('name', ..., body)`, which must declare `least` to `most` variables. */
  lambda(index: number, least: number, most = least): (...values: Json[]) => Json {
    const arg = this.args[index];
    const parts = arg?.kind === 'call' && arg.name === 'lambda' ? arg.args : [];
    const body = parts.at(-1);
    if (!body || parts.length <= least || parts.length > most + 1) {
      const range = least === most ? least : `${least} or ${most}`;
      this.fail(`expects its ${parameterName(index)} to be a lambda with ${range} variable(s)`);
    }
    const names = parts.slice(0, -1).map((part) => {
      const name = this.run(part, this.scope, this.bindings);
      return typeof name === 'string' ? name.toLowerCase() : this.fail('expects lambda variable names to be strings');
    });
    return (...values) => {
      spend(this.scope.budget, 1);
      const bind = (outer: Bindings, name: string, at: number) => ({ name, value: values[at] ?? null, outer });
      return (this.lambdaResult = this.run(body, this.scope, names.reduce(bind, this.bindings)));
    };
  }

  wrongType(index: number, wanted: string): never {
    const actual = typeName(this.value(index));
    this.fail(`expects its ${parameterName(index)} to be ${wanted}. The provided value is of type '${actual}'`);
  }

  /** `complaint` completes the sentence "The template language function 'name' ...". */
  fail(complaint: string): never {
    throw (this.failure = new TemplateError(`The template language function '${this.name}' ${complaint}.`));
  }

  /** If this call raised the error itself, rather than one of its arguments, a placeholder among its operands. */
  placeholderThatCaused(error: unknown): string | undefined {
    return error === this.failure ? placeholderIn([this.evaluated, this.lambdaResult]) : undefined;
  }
}

function parameterName(index: number): string {
  const ordinal = ORDINALS[index];
  return ordinal ? `${ordinal} parameter` : `parameter ${index + 1}`;
}
