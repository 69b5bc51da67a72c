import { mkdirSync, rmSync } from 'node:fs';
import { bundle, emitTypes, saveCodeCaches } from './build/bundle';
import { generateValidators } from './build/validators';

async function build(): Promise<void> {
  rmSync('dist', { recursive: true, force: true });
  mkdirSync('dist');
  generateValidators();
  // Imported late: it reads the rules with the validators just generated.
  const { writeAssets } = await import('./build/assets');
  writeAssets();
  await bundle();
  saveCodeCaches();
  emitTypes();
}

build().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
