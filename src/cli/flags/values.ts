// Parsers for the values of options.
import { InvalidArgumentError } from 'commander';

export const repeatable = (value: string, previous: string[] = []): string[] => [...previous, value];

export function parseSeconds(value: string): number {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?)(ms|s|m|h)?$/.exec(value) ?? [];
  if (!amount) throw new InvalidArgumentError('Expected a duration such as 30s or 5m.');
  return Number(amount) * ({ ms: 0.001, s: 1, m: 60, h: 3600 }[unit] as number);
}

export function parsePositive(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Expected a whole number above 0.');
  return Number(value);
}
