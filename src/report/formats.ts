import type { Report } from '../diagnose/report';
import { jsonPieces } from './json';
import { type Look, PLAIN } from './terminal';
import { renderText } from './text';

type Pieces = string | Generator<string>;
type Renderer = (report: Report, look: Look) => Pieces | Promise<Pieces>;

export const FORMATS = {
  text: renderText,
  json: jsonPieces,
  markdown: async (report, look) => (await import('./markdown')).renderMarkdown(report, look),
  github: async (report) => (await import('./github')).renderGithub(report),
  sarif: async (report) => (await import('./sarif')).renderSarif(report),
  gitlab: async (report) => (await import('./gitlab')).renderGitlab(report),
  junit: async (report) => (await import('./junit')).renderJunit(report),
} satisfies Record<string, Renderer>;

export type Format = keyof typeof FORMATS;

/** For a report that may be too large to hold as one string. */
export async function renderInPieces(report: Report, format: Format, look = PLAIN): Promise<Iterable<string>> {
  const pieces = await (FORMATS[format] as Renderer)(report, look);
  return typeof pieces === 'string' ? [pieces] : pieces;
}

export const renderReport = async (report: Report, format: Format, look = PLAIN): Promise<string> =>
  [...(await renderInPieces(report, format, look))].join('');
