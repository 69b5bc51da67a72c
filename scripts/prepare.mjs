import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

// A global install from a git URL runs this in a clone that has no development dependencies.
if (!existsSync('node_modules/tsx')) run('npm install --global=false --include=dev --ignore-scripts --prefix .');
run('npm run build --silent');
