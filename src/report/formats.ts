import type { Report } from '../diagnose/report';
import type { Look } from './terminal';
import { renderText } from './text';

type Renderer = (report: Report, look: Look) => string | Promise<string>;

export const FORMATS = {
  text: renderText,
  json: (report) => `${JSON.stringify(report, null, 2)}\n`,
} satisfies Record<string, Renderer>;

export type Format = keyof typeof FORMATS;

export const render = async (format: Format, report: Report, look: Look): Promise<string> =>
  (FORMATS[format] as Renderer)(report, look);
