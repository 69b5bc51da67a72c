// Preloaded into the command. Kills it as soon as the server has answered request number KILL_AFTER_REQUEST.
let answers = 0;
require('node:diagnostics_channel').subscribe('http.client.response.finish', () => {
  if (++answers === Number(process.env.KILL_AFTER_REQUEST)) process.kill(process.pid, 'SIGKILL');
});
