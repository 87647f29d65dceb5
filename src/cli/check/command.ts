import { writeFile } from 'node:fs/promises';
import { check } from '../../check/index.js';
import type { CheckOptions, CheckReport } from '../../check/report-types.js';
import { stoppedBy } from '../../check/stopped.js';
import { parseAsOf, pastDataNotice, SettingError } from '../../core/model/settings.js';
import { errorCode, errorMessage, SetupError } from '../../system/errors.js';
import { printable } from '../../system/printable.js';
import { takesColour } from '../demo/screen.js';
import { HANDLED_SIGNALS } from '../serve/signals.js';
import { isUserError } from '../user-error.js';
import { EXIT_STATUS, type CheckFlags } from './flags.js';
import { asWorkflowCommands } from './formats/github.js';
import { rootOf } from './formats/repository.js';
import { asSarif } from './formats/sarif.js';
import { asText } from './formats/text.js';
import { showProgress } from './progress.js';

/** How long an interrupted check has to stop its programs and remove its files. */
const CLEAN_UP_MS = 15_000;

/** Ends the check in good order on a signal, and on a bug outside its promises, for which Node would exit with 1. */
function interruptions(): AbortSignal {
  const controller = new AbortController();
  function abort(reason: unknown) {
    controller.abort(reason);
    setTimeout(() => process.exit(EXIT_STATUS.incomplete), CLEAN_UP_MS).unref();
  }
  for (const name of HANDLED_SIGNALS) process.on(name, () => abort(new SetupError(`The check was ended by ${name}.`)));
  process.on('uncaughtException', abort);
  return controller.signal;
}

function reportOfError(error: unknown, asOf: string): CheckReport {
  if (!isUserError(error)) console.error(error);
  const message = `${isUserError(error) ? '' : 'This is a bug in aks-emulator: '}${errorMessage(error)}`;
  return { outcome: 'incomplete', asOf, ...stoppedBy({ message }) };
}

/** Whatever goes wrong, there is a report, because the next step of a pipeline reads one. */
async function reportOf(options: CheckOptions & { asOf: string }): Promise<CheckReport> {
  const signal = interruptions();
  const { onProgress, stop } = showProgress(console.error);
  try {
    if (options.parameters && options.path === undefined) {
      throw new SettingError('Name the template before --parameters, which takes all the values that follow it.');
    }
    const report = await check({ ...options, signal, onProgress });
    // A terminal signals the client too, and what it then reports is not about the code.
    signal.throwIfAborted();
    return report;
  } catch (error) {
    return reportOfError(signal.aborted ? signal.reason : error, options.asOf);
  } finally {
    stop();
  }
}

/** A reader such as `head` may leave early, which does not change the result. */
const print = (text: string) =>
  new Promise<void>((resolve, reject) => {
    process.stdout.write(text, (error) => (error && errorCode(error) !== 'EPIPE' ? reject(error) : resolve()));
  });

const asJson = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

export async function checkCommand(path: string | undefined, flags: CheckFlags): Promise<void> {
  const { base, seed, rule: rules, variables, parameters, resourceGroup, location, format, sarifFile } = flags;
  const asOf = parseAsOf(flags.asOf);
  const pastData = pastDataNotice(asOf);
  if (pastData) console.error(`warning: ${pastData}`);

  const report = await reportOf({ path, base, seed, asOf, rules, variables, parameters, resourceGroup, location });
  const root = rootOf(path ?? '.');
  const formats = {
    text: () => asText(report, takesColour(process.stdout, process.env)),
    json: () => asJson(report),
    sarif: () => asJson(asSarif(report, root)),
    github: () => asWorkflowCommands(report, process.env.GITHUB_WORKSPACE || root),
  };
  try {
    await print(formats[format]());
    if (sarifFile !== undefined) await writeFile(sarifFile, formats.sarif());
    process.exitCode = EXIT_STATUS[report.outcome];
  } catch (error) {
    console.error(`error: The report cannot be written. ${printable(errorMessage(error))}`);
  }
}
