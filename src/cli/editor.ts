// Lets the user edit a text that holds secrets.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cleanUpOnce } from '../support/cleanup';
import { attempt, DoctorError } from '../support/errors';
import { privateFolder } from '../support/private-folder';
import { shellWord } from '../support/quote';
import { readText } from '../support/text';

const isWindows = process.platform === 'win32';

export const chosenEditor = (): string | undefined => process.env.VISUAL || process.env.EDITOR || undefined;

/** The file has a folder of its own, so that the editor's swap and backup files are removed with it. */
export async function editInEditor(text: string): Promise<string> {
  const editor = chosenEditor() ?? (isWindows ? 'notepad' : 'vi');
  const folder = privateFolder();
  try {
    const file = join(folder.path, 'instance.json');
    attempt(`write ${file}`, () => writeFileSync(file, text, { mode: 0o600 }));
    // As for git, the setting is a command line and may hold options.
    const line = isWindows ? `${editor} "${file}"` : `exec ${editor} ${shellWord(file)}`;
    const child = spawn(line, { shell: true, stdio: 'inherit' });
    const endEditor = cleanUpOnce(() => void child.kill());
    const [status] = await once(child, 'exit').finally(endEditor);
    if (status !== 0) throw new DoctorError(`the editor, ${editor}, failed or was ended. Nothing was written.`);
    return readText(file);
  } finally {
    folder.remove();
  }
}
