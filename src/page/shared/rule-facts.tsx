import type { ComponentChildren } from 'preact';
import { NO_SOURCE } from '../../core/rules/common-errors.js';
import { describeDates, describeEvidence } from '../../core/rules/describe.js';
import type { RuleDescription } from '../../core/model/control-types.js';
import { ruleLink } from '../route.js';

function sourceName(url: string): string {
  const [, repository, number] = /^https:\/\/github\.com\/([^/]+\/[^/]+)\/(?:issues|pull)\/(\d+)/.exec(url) ?? [];
  if (repository && number) return `${repository}#${number}`;
  const [host = '', ...segments] = url.replace(/^https:\/\/|\/?([?#].*)?$/g, '').split('/');
  return [host === 'github.com' ? segments.slice(0, 2).join('/') : host, ...segments.slice(-1)].join(': ');
}

const Source = ({ url }: { url: string }) =>
  url.startsWith('https://') ? (
    <a href={url} target="_blank" rel="noreferrer">
      {sourceName(url)}
    </a>
  ) : (
    <span>{url}</span>
  );

export const RuleLink = ({ id }: { id: string }) => <a href={ruleLink(id)}>{id}</a>;

interface FactsProps {
  of: Pick<RuleDescription, 'cause' | 'fix' | 'sources'>;
  /** What the sources show. */
  evidence?: ComponentChildren;
  children?: ComponentChildren;
}

/** An error's cause, fix and sources. `children` are added as further rows. */
export const Facts = ({ of, evidence, children }: FactsProps) => (
  <dl class="facts">
    <dt>Why</dt>
    <dd>{of.cause}</dd>
    <dt>Fix</dt>
    <dd>{of.fix}</dd>
    <dt>Source</dt>
    <dd>
      <span class="links row">
        {of.sources.map((url) => (
          <Source key={url} url={url} />
        ))}
      </span>
      {of.sources.length === 0 && <p class="muted small">{NO_SOURCE}</p>}
      {evidence && <p class="muted small">{evidence}</p>}
    </dd>
    {children}
  </dl>
);

export function RuleFacts({ rule, children }: { rule: RuleDescription; children?: ComponentChildren }) {
  const dates = describeDates(rule);
  const evidence = (
    <>
      {describeEvidence(rule)} {dates !== 'always' && <span class="dates">In force {dates}.</span>}
    </>
  );
  return (
    <Facts of={rule} evidence={evidence}>
      {children}
    </Facts>
  );
}
