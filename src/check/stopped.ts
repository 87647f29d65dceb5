import type { CheckProblem, CheckReport } from './report-types.js';

/** The report of a check that could not go on, without its outcome and date. */
export const stoppedBy = (problem: CheckProblem): Omit<CheckReport, 'outcome' | 'asOf'> => ({
  ...{ findings: [], warnings: [], problems: [problem] },
  ...{ checked: [], placeholders: [], skipped: [] },
});
