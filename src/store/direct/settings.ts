import type { Environment } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { isObject } from '../../support/json';
import { NotDirect } from './errors';

/** A backend's settings, converted as Terraform converts them. No error quotes a value, which may be a credential. */
export class Settings {
  constructor(
    private readonly values: Readonly<Record<string, unknown>>,
    private readonly env: Environment,
    /** The block that these settings are in, with its dot. */
    private readonly prefix = '',
  ) {}

  /** An earlier `init` records a setting that was left out as null, and a block as an empty list. */
  has(name: string): boolean {
    const value = this.values[name] ?? '';
    return value !== '' && !(Array.isArray(value) && value.length === 0);
  }

  /** For the few settings whose empty value means something. */
  isEmptyText(name: string): boolean {
    return this.values[name] === '';
  }

  /** The setting, or else the first of the environment variables that is not empty. */
  text(name: string, ...variables: string[]): string | undefined {
    if (!this.has(name)) return variables.map((variable) => this.env[variable]).find(Boolean);
    if (typeof this.values[name] === 'object') throw this.invalid(name, 'a string');
    return String(this.values[name]);
  }

  required(name: string, ...variables: string[]): string {
    const text = this.text(name, ...variables);
    if (text !== undefined) return text;
    const ways = ['--backend-config', ...variables].join(' or ');
    throw new DoctorError(`the backend needs the setting "${this.prefix}${name}". Give it with ${ways}.`);
  }

  flag(name: string, ...variables: string[]): boolean | undefined {
    const text = this.text(name, ...variables);
    if (text === undefined) return undefined;
    if (!/^(true|false|[tf01])$/i.test(text)) throw this.invalid(name, 'true or false');
    return /^[t1]/i.test(text);
  }

  number(name: string, ...variables: string[]): number | undefined {
    const text = this.text(name, ...variables);
    if (text === undefined) return undefined;
    if (!/^-?\d+(\.\d+)?$/.test(text)) throw this.invalid(name, 'a number');
    return Number(text);
  }

  list(name: string): string[] | undefined {
    if (!this.has(name)) return undefined;
    const value = this.values[name];
    if (!Array.isArray(value)) throw this.invalid(name, 'a list');
    return value.map(String);
  }

  map(name: string): Record<string, string> | undefined {
    const entries = this.object(name);
    return entries && Object.fromEntries(Object.entries(entries).map(([key, value]) => [key, String(value)]));
  }

  block(name: string): Settings | undefined {
    const values = this.object(name);
    return values && new Settings(values, this.env, `${this.prefix}${name}.`);
  }

  blocks(name: string): Settings[] {
    const blocks = this.has(name) ? [this.values[name]].flat() : [];
    if (!blocks.every(isObject)) throw this.invalid(name, 'an object');
    return blocks.map((values) => new Settings(values, this.env, `${this.prefix}${name}.`));
  }

  /** A setting that is not known here might change where the state is, or who may read it. */
  allowOnly(names: readonly string[]): this {
    const unknown = Object.keys(this.values).find((name) => this.has(name) && !names.includes(name));
    if (unknown) throw new NotDirect(`its setting "${this.prefix}${unknown}" is not supported`);
    return this;
  }

  invalid(name: string, expected: string): DoctorError {
    return new DoctorError(`the backend's setting "${this.prefix}${name}" must be ${expected}.`);
  }

  private object(name: string): Record<string, unknown> | undefined {
    if (!this.has(name)) return undefined;
    const [value, ...more] = [this.values[name]].flat();
    if (!isObject(value) || more.length > 0) throw this.invalid(name, 'one object');
    return value;
  }
}
