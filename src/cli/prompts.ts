import type { Offer } from '../commands/fix-target';
import type { UnguardedWrite } from '../repair/consent';
import { describeTarget } from '../report/summary';
import { wrap } from '../report/terminal';
import { addressLine, heading } from '../report/text-findings';
import { oneLine } from '../support/quote';
import { count } from '../support/words';
import { lookOf, tell } from './console';
import { stop } from './signals';

type Answer = 'apply' | 'skip' | 'all' | 'none' | 'quit';

async function ask<T>(question: { type: 'select' | 'confirm'; message: string; [more: string]: unknown }): Promise<T> {
  const { createPromptModule } = await import('inquirer');
  const prompt = createPromptModule({ output: process.stderr });
  const { answer } = await prompt({ ...question, name: 'answer' } as Parameters<typeof prompt>[0]).catch(
    // At a prompt, Ctrl-C is an error and not a signal. It must stop the whole run, and not just this root.
    (error: Error) => (error.name === 'ExitPromptError' ? stop(130) : Promise.reject(error)),
  );
  return answer;
}

export const confirm = (message: string): Promise<boolean> =>
  ask({ type: 'confirm', message: oneLine(message), default: false });

export const confirmUnguardedWrite = ({ source, risk }: UnguardedWrite): Promise<boolean> =>
  confirm(`${risk} Write ${source} all the same?`);

/** Asks about each patch. An answer for a whole rule holds in every state of the run. */
export class Interview {
  private readonly answersForRule = new Map<string, boolean>();
  private accepted = 0;
  private hasQuit = false;

  async decide(offer: Offer): Promise<boolean> {
    if (this.hasQuit) return false;
    const { rule, fix } = offer.finding;
    // Accepting a rule's safe patches does not accept its unsafe ones.
    const kind = `${rule} ${fix?.safety}`;
    let isAccepted = this.answersForRule.get(kind);
    if (isAccepted === undefined) {
      show(offer);
      const answer = await ask<Answer>({
        type: 'select',
        message: `Apply this ${fix?.safety} patch?`,
        default: fix?.safety === 'safe' ? 'apply' : 'skip',
        choices: [
          { value: 'apply', name: 'Apply' },
          { value: 'skip', name: 'Skip' },
          { value: 'all', name: 'Apply all of this rule' },
          { value: 'none', name: 'Skip all of this rule' },
          { value: 'quit', name: 'Quit' },
        ],
      });
      isAccepted = answer === 'apply' || answer === 'all';
      if (answer === 'all' || answer === 'none') this.answersForRule.set(kind, isAccepted);
      this.hasQuit = answer === 'quit';
    }
    if (isAccepted) this.accepted++;
    return isAccepted;
  }

  async mayWrite(): Promise<boolean> {
    if (!this.hasQuit || this.accepted === 0) return true;
    return confirm(`Write the ${count(this.accepted, 'change')} accepted so far?`);
  }
}

function show({ target, finding, preview }: Offer): void {
  const look = lookOf(2);
  const { message, advice, fix } = finding;
  tell([
    '',
    heading(finding, look),
    `  in ${describeTarget(target)}`,
    addressLine({ target, finding }, false, look),
    '',
    ...wrap(message, look),
    ...wrap(`What to do: ${advice}`, look),
    '',
    ...wrap(`Patch: ${fix?.summary}`, look),
    ...preview().map((line) => `    ${look.paint('green', oneLine(line))}`),
    ...(fix?.risk ? wrap(`What could go wrong: ${fix.risk}`, look).map((line) => look.paint('yellow', line)) : []),
    '',
  ]);
}
