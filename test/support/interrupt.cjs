// Preloaded into the CLI. At the Nth file operation that can change a disk, it dies or fails as FAULT says.
const fs = require('node:fs');

const [kind, step] = process.env.FAULT.split(':');
let left = Number(step);

function strike(name) {
  if (kind === 'kill') process.kill(process.pid, 'SIGKILL');
  throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC', syscall: name });
}

const KILLED_ONLY = ['rmSync', 'closeSync'];
for (const name of [
  'writeSync',
  'writeFileSync',
  'fdatasyncSync',
  'fsyncSync',
  'ftruncateSync',
  'renameSync',
  ...(kind === 'kill' ? KILLED_ONLY : []),
]) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (args[0] !== 1 && args[0] !== 2 && --left === 0) {
      // Half of a write gets through.
      if (name === 'writeSync') original(args[0], args[1], args[2], args[3] >> 1, args[4]);
      strike(name);
    }
    return original(...args);
  };
}
