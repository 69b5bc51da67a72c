// Errors of other programs and servers quote URLs and settings, and either may hold a credential.

const HIDDEN = '(hidden)';
const URLS = /\b[a-z][a-z\d+.-]{0,20}:\/\/[^\s"]+/gi;
const SECRET_WORDS =
  'password|passwd|passphrase|secret(?!_suffix)|token|credentials|signature|external_id|conn_str|headers|authori[sz]ation|http_auth|(?:access|private|customer|customer_provided|encryption|client|api)_?key';
const SECRET_NAME = new RegExp(SECRET_WORDS, 'i');
const SECRET_ASSIGNMENT = new RegExp(
  String.raw`((?:${SECRET_WORDS})\w{0,30}(?:"\s*:|"?\s*=)\s*)("(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|[^\s"']+)`,
  'gi',
);
/** The lines of a file that Terraform's diagnostics quote, and the values that they explain below them. */
const QUOTED_SOURCE = /^ *(\d+:|[├│]).*\n?/gm;
/** Shorter secrets are not hidden, because they would also match ordinary words. */
const SHORTEST_SECRET = 4;

/** The address of a pre-authenticated request in Oracle Cloud, which the http backend takes, has its secret in the path. */
export const withoutPathToken = (url: string): string => url.replace(/\/p\/[^/]+(?=\/n\/[^/]+\/b\/)/, `/p/${HIDDEN}`);

/** A URL without its user, password, query and fragment. The password may hold `/`, `@`, `?` or `#` unescaped. */
export function bareUrl(url: string): string {
  const [, scheme = '', rest = ''] = /^([^:/]*:\/\/)?(.*)$/s.exec(url) ?? [];
  const at = scheme ? rest.lastIndexOf('@') : -1;
  // A `?` in a password cannot be told from an `@` in a query, so hide everything.
  if (/[?#]/.test(rest.slice(0, at + 1))) return scheme + HIDDEN;
  return withoutPathToken(scheme + rest.slice(at + 1).replace(/[?#].*/s, ''));
}

/** A URL parser that fails on a password may quote only a piece of it, so each piece is treated as a secret. */
function secretsOfUrl(url: string): string[] {
  const userInfo = /:\/\/(.*)@/s.exec(url)?.[1] ?? '';
  const password = userInfo.slice(userInfo.indexOf(':') + 1);
  const queryValues = [...url.matchAll(/[?&]([^=&]*)=([^&#]*)/g)].flatMap(([, name = '', value = '']) =>
    SECRET_NAME.test(name) || name === 'sig' ? value : [],
  );
  return [password, ...password.split(/[/@?#:]/), ...queryValues];
}

/** Finds the credentials among settings or environment variables, by their names and by their position in a URL. */
export function secretsIn(settings: unknown, isSecret = false): string[] {
  if (typeof settings === 'string') {
    return [...(isSecret ? [settings] : []), ...(settings.includes('://') ? secretsOfUrl(settings) : [])];
  }
  if (typeof settings !== 'object' || settings === null) return [];
  return Object.entries(settings).flatMap(([name, value]) => secretsIn(value, isSecret || SECRET_NAME.test(name)));
}

/** Removes credentials from another program's output. `secrets` are values that are known to be credentials. */
export function withoutCredentials(text: string, secrets: readonly string[] = []): string {
  const known = [...secrets, ...(text.match(URLS) ?? []).flatMap(secretsOfUrl)]
    .filter((secret) => secret.length >= SHORTEST_SECRET && !/^(true|false)$/.test(secret))
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      new URLSearchParams({ '': secret }).toString().slice(1),
    ])
    .sort((a, b) => b.length - a.length);
  const withBareUrls = text.replace(QUOTED_SOURCE, '').replace(URLS, bareUrl);
  return known
    .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), withBareUrls)
    .replace(SECRET_ASSIGNMENT, `$1${HIDDEN}`)
    .replace(/\b(Bearer|Basic) (?=\S*[\d=])[\w+/=.~-]{8,}/g, `$1 ${HIDDEN}`)
    .trim();
}

/** `NAME=VALUE`. A bare key in base64 ends with `=` too, and must not be shown as the name of a setting. */
export const isBackendSetting = (argument: string): boolean => /^\s*[a-z][a-z\d_]*\s*=/.test(argument);
