import type { Report } from '../diagnose/report';
import { type Look, PLAIN } from './terminal';
import { renderText } from './text';

type Renderer = (report: Report, look: Look) => string | Promise<string>;

export const FORMATS = {
  text: renderText,
  json: (report) => `${JSON.stringify(report, null, 2)}\n`,
  markdown: async (report, look) => (await import('./markdown')).renderMarkdown(report, look),
  github: async (report) => (await import('./github')).renderGithub(report),
  sarif: async (report) => (await import('./sarif')).renderSarif(report),
  gitlab: async (report) => (await import('./gitlab')).renderGitlab(report),
  junit: async (report) => (await import('./junit')).renderJunit(report),
} satisfies Record<string, Renderer>;

export type Format = keyof typeof FORMATS;

export const renderReport = async (report: Report, format: Format, look = PLAIN): Promise<string> =>
  (FORMATS[format] as Renderer)(report, look);
