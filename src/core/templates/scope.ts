import type { Json } from '../formats/json.js';
import type { Budget } from './budget.js';

export interface Scope {
  /**
   * The functions that depend on the deployment (`parameters`, `reference`, `list*`, `namespace.member`...), by
   * lower-cased name. They hide built-ins. Errors other than TemplateError pass through untouched.
   */
  lookup(name: string): ((args: Json[]) => Json) | undefined;
  subscriptionId: string;
  resourceGroup?: string;
  budget: Budget;
  /** Makes a comparison with a placeholder give that placeholder, so that nothing is decided by its made-up text. */
  avoidsGuesses?: boolean;
}
