// What lets one provider start with no credentials and no network. It is data; settings.ts applies it.
import type { Json, JsonObject } from '../../support/json';

/** These stand for `127.0.0.1:PORT` of the stand-in servers, in any text of a provider's file. */
export const HTTP_HOST = '<http>';
export const HTTPS_HOST = '<https>';

export interface MadeUp {
  /** `namespace/type` of each provider that this fits. */
  readonly providers: readonly string[];
  /** Arguments of the provider block that are set, where the version has them. Absent: it is not configured. */
  readonly set?: JsonObject;
  /** Arguments that hold credentials, commands or endpoints. Those that the schema calls sensitive go as well. */
  readonly remove?: RegExp;
  /** Arguments that the provider needs, and that the block may leave to the environment. */
  readonly defaults?: Readonly<Record<string, Default>>;
  readonly env?: Readonly<Record<string, string>>;
  /** What the stand-in servers answer. They refuse everything else. */
  readonly replies?: readonly { readonly url: RegExp; readonly body: Json }[];
  /** Data sources that only compute, and so are really read. */
  readonly pureDataSources?: readonly string[];
  /** Types that ask a server while they are planned, and whose errors do not always say so. */
  readonly networkTypes?: readonly string[];
  /** Its refresh only computes, and so is really run. */
  readonly isRefreshPure?: boolean;
  /** It plans without reading the root's files, so one process can serve many roots. */
  readonly isShareable?: boolean;
  /** By resource type, a boolean argument with which planning writes files. Such an object is not planned. */
  readonly writesWith?: Readonly<Record<string, string>>;
}

export interface Default {
  /** The user's environment variables that give it. None may hold a secret. */
  readonly variables?: readonly string[];
  readonly value?: Json;
  /** The releases that cannot be configured without it, as a constraint. The made-up value would hide that. */
  readonly requiredIn?: string;
}
