import { runCompiled } from '../support/compiled';

const [command = 'help'] = /^[a-z]+$/.exec(process.argv[2] ?? '') ?? [];
const isHelp = process.argv.includes('--help') || process.argv.includes('-h');

// The minified bundle has no names worth printing in a stack.
runCompiled(__dirname, process.env.TFDOCTOR_DEBUG ? 'main-debug' : 'main', isHelp ? 'help' : command);
