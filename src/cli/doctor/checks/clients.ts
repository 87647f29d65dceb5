import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NOWHERE } from '../../../core/model/hosts.js';
import { azVersionIn, skipNextUpdateCheck } from '../../../clients/az-cache.js';
import { writeAzProfile } from '../../../clients/az-profile.js';
import { findProgram } from '../../../clients/find-program.js';
import { applyVariables, REAL_CREDENTIAL_VARIABLES, unsetting } from '../../../clients/variables.js';
import { type ProgramResult, runProgram } from '../run-program.js';
import { fail, type Finding, type Machine, note, ok, warn } from '../finding.js';
import { compareVersions } from '../../../core/formats/versions.js';

const UPGRADE_AZ = 'Install az 2.74 or later.';

export async function checkAz(machine: Machine): Promise<Finding[]> {
  const az = findProgram('az', machine.env);
  if (!az) return [note('az is not on the PATH.')];
  const profile = await mkdtemp(join(tmpdir(), 'aks-emulator-doctor-'));
  try {
    writeAzProfile(profile, `https://${NOWHERE}`);
    skipNextUpdateCheck(profile);
    const env = applyVariables(machine.env, {
      ...unsetting([...REAL_CREDENTIAL_VARIABLES, 'AZURE_CLOUD_NAME', 'AZURE_EXTENSION_DIR', 'AZURE_LOGGING_LOG_DIR']),
      AZURE_CONFIG_DIR: profile,
      AZURE_CORE_COLLECT_TELEMETRY: 'no',
    });
    const result = await runProgram(az, ['version', '--output', 'json'], { ...machine, env });
    const version = azVersionIn(result.stdout);
    return [version ? checkAzVersion(version) : withoutVersion(az, result, machine)];
  } finally {
    // If az timed out, its child processes may still be writing to the profile.
    await rm(profile, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
  }
}

export function checkAzVersion(version: string): Finding {
  const isBefore = (other: string) => compareVersions(version, other) < 0;
  if (isBefore('2.30'))
    return fail(`az ${version} cannot read the emulator's login, which is for 2.30 and later.`, UPGRADE_AZ);
  if (isBefore('2.45')) return warn(`az ${version} is older than any that was tested.`, UPGRADE_AZ);
  if (!isBefore('2.46')) return ok(`az ${version}`);
  return warn(
    `az ${version} works, but crashes in "aks nodepool upgrade -k". Debian's build also crashes in "network" and "vm" commands and on role assignments (--attach-acr, --vnet-subnet-id, the monitoring add-on).`,
    UPGRADE_AZ,
  );
}

export const findTerraforms = ({ env }: Machine): string[] =>
  ['terraform', 'tofu'].flatMap((name) => findProgram(name, env) ?? []);

export async function checkTerraform(machine: Machine): Promise<Finding[]> {
  const programs = findTerraforms(machine);
  if (programs.length === 0) return [note('Neither terraform nor tofu is on the PATH.')];
  const env = applyVariables(machine.env, {
    ...unsetting(['TF_CLI_ARGS', 'TF_CLI_ARGS_version', 'TF_LOG', 'TF_LOG_PATH']),
    CHECKPOINT_DISABLE: '1',
    // Version managers would download the version that this folder asks for.
    TFENV_AUTO_INSTALL: 'false',
    TOFUENV_AUTO_INSTALL: 'false',
    TENV_AUTO_INSTALL: 'false',
  });
  return Promise.all(
    programs.map(async (program) => {
      const result = await runProgram(program, ['version'], { ...machine, env });
      const [, name, version] = /^(Terraform|OpenTofu) v(\d+\.\d+\.\S+)/m.exec(result.stdout) ?? [];
      if (!name || !version) return withoutVersion(program, result, machine);
      if (compareVersions(version, '1.0') >= 0) return ok(`${name} ${version}`);
      return warn(`${name} ${version} is far older than any that was tested.`, `Install ${name} 1.11 or later.`);
    }),
  );
}

function withoutVersion(program: string, { outcome, stderr }: ProgramResult, { timeoutMs }: Machine): Finding {
  const fix = `Run it with the argument "version" to see why, or install it again.`;
  if (outcome === 'no-answer') return warn(`${program} did not answer within ${timeoutMs / 1000} s.`, fix);
  if (outcome === 'succeeded') return warn(`${program} runs, but did not name its version.`, fix);
  const lastLine = stderr.trim().split(/\r?\n/).at(-1)?.slice(0, 200);
  return fail(`${program} does not run${lastLine ? `: ${lastLine}` : '.'}`, fix);
}
