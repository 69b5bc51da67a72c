import { basename, join } from 'node:path';

// Tests and scripts run this file from src/support. Otherwise it is part of a bundle in dist.
const DIST = basename(__dirname) === 'support' ? join(__dirname, '../../dist') : __dirname;

export const assetPath = (name: string): string => join(DIST, name);
