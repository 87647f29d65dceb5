import type { RequestRecord, RuleDescription } from '../../core/model/control-types.js';
import { COMMON_ERRORS } from '../../core/rules/common-errors.js';
import { OperationErrorView, ReplyView } from '../shared/reply-view.js';
import { formatJson, locateProperty } from '../shared/json-text.js';
import { JsonView } from '../shared/json-view.js';
import { PropertyNote } from '../shared/property-note.js';
import { Facts, RuleFacts, RuleLink } from '../shared/rule-facts.js';

interface Props {
  request: RequestRecord;
  rules: RuleDescription[];
  note?: string;
}

/** Kubernetes and the other services use some of Resource Manager's codes, but mean something else by them. */
const commonErrorOf = ({ path, host, code, operationError }: RequestRecord) =>
  !host && /^\/+(subscriptions|providers|tenants)\b/i.test(path)
    ? COMMON_ERRORS.get(operationError?.code ?? code ?? '')
    : undefined;

export function RequestDetail({ request, rules, note }: Props) {
  const { path, apiVersion, status, body, response, property, fault, operationError, deployment } = request;
  const { alsoBreaks = [] } = request;
  const rule = rules.find(({ id }) => id === request.rule);
  const common = commonErrorOf(request);
  const text = body === undefined ? '' : formatJson(body);
  const span = property ? locateProperty(text, property) : undefined;
  return (
    <div class="request-detail stack">
      {note && <p class="notice">{note}</p>}
      {operationError && <OperationErrorView error={operationError} />}
      {response !== undefined && <ReplyView status={status} body={response} />}
      {deployment && (
        <p class="muted">
          The deployment <code>{deployment.split('/').at(-1)}</code> sent this request.
        </p>
      )}
      {fault && (
        <p class="notice">
          The fault <code>{fault}</code>{' '}
          {operationError ? 'let the request pass, and fails its operation with this error.' : 'gave this answer.'}
        </p>
      )}
      {request.warnings?.map((warning) => (
        <p class="notice" key={`${warning.rule} ${warning.property}`}>
          Warning <code>{warning.rule}</code>: {warning.cause} {warning.fix}
        </p>
      ))}
      {property && <PropertyNote property={property} isMarked={span !== undefined} />}
      {text && <JsonView label="Request body" text={text} span={span} />}
      {rule && (
        <RuleFacts rule={rule}>
          <dt>Rule</dt>
          <dd class="links row">
            <RuleLink id={rule.id} />
            {alsoBreaks.length > 0 && <span class="muted">It also breaks</span>}
            {alsoBreaks.map((id) => (
              <RuleLink key={id} id={id} />
            ))}
          </dd>
        </RuleFacts>
      )}
      {!rule && common && <Facts of={common} />}
      <details open={!rule && !text}>
        <summary>Full path</summary>
        <code class="full-path">{apiVersion ? `${path}?api-version=${apiVersion}` : path}</code>
      </details>
    </div>
  );
}
