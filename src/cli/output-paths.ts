// A report must never replace a file that tfdoctor or Terraform reads.
import { closeSync, existsSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, resolve, sep } from 'node:path';
import { DoctorError, orElse } from '../support/errors';
import { decodeText } from '../support/text';

const STATE_NAME = /\.tfstate($|\.backup$|\.\d+\.backup$|\.tfdoctor-)/i;
const INPUT_NAME = /\.(tf|tofu|tfvars|hcl)(\.json)?$|\.tfbackend$|^\.tfdoctor\.ya?ml$/i;
const HEAD_BYTES = 2048;

/** `inputs` are the files and rule folders that the command was given. */
export function refuseOverwrite(output: string, inputs: readonly string[]): void {
  const real = orElse(resolve(output), () => realpathSync(output));
  const names = [basename(output), basename(real)];
  const head = headOf(output);
  const isReport = /^\W*"(reportVersion|\$schema)"/.test(head);
  const isState = !isReport && /^\W*\{[\s\S]*"(lineage|terraform_version|encrypted_data|resources)"\s*:/.test(head);
  if (isState || names.some((name) => STATE_NAME.test(name))) {
    throw new DoctorError(`${output} is a state, and must not be written over. Choose another name.`);
  }
  if (names.some((name) => INPUT_NAME.test(name)) || inputs.some((input) => covers(input, real))) {
    throw new DoctorError(`${output} is an input, and must not be written over. Choose another name.`);
  }
}

export const isBaseline = (file: string): boolean => /^\W*"baselineVersion"/.test(headOf(file));

function covers(input: string, real: string): boolean {
  if (!existsSync(input) || !existsSync(real)) return resolve(input) === real;
  const [given, written] = [statSync(input), statSync(real)];
  if (given.isDirectory()) return /\.ya?ml$/.test(real) && real.startsWith(realpathSync(input) + sep);
  return given.isFile() && given.ino === written.ino && given.dev === written.dev;
}

/** Empty for anything but a regular file: an output may be /dev/stdout or a pipe. */
function headOf(file: string): string {
  return orElse('', () => {
    if (!statSync(file).isFile()) return '';
    const [descriptor, head] = [openSync(file, 'r'), Buffer.alloc(HEAD_BYTES)];
    const length = readSync(descriptor, head);
    closeSync(descriptor);
    return decodeText(head.subarray(0, length));
  });
}
