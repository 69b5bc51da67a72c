import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UNIT_FILES } from '../../evidence/root-files';

export const isUnit = (folder: string): boolean => UNIT_FILES.some((name) => existsSync(join(folder, name)));
