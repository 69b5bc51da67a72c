import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { folder, tfdoctor } from '../support/cli';
import { rootFiles } from '../support/states';

/** Serves the comments of one pull request, in both platforms' forms. */
async function platform(name, { refuses = false } = {}) {
  const own = { id: 1, type: 'Bot' };
  const comments = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://host');
    const [sent, page] = [await text(request), Number(searchParams.get('page'))];
    if (pathname === '/user')
      return name === 'GitLab' ? response.end(JSON.stringify(own)) : response.writeHead(403).end('{}');
    if (request.method === 'GET') return response.end(JSON.stringify(comments.slice(page * 100 - 100, page * 100)));
    if (refuses) return response.writeHead(403).end();
    if (request.method === 'POST') comments.push({ id: comments.length, user: own, ...JSON.parse(sent) });
    else Object.assign(comments[pathname.split('/').at(-1)], JSON.parse(sent));
    response.end('{}');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  const event = join(folder({ event: '{"pull_request":{"number":5}}' }), 'event');
  const env =
    name === 'GitLab'
      ? { CI_API_V4_URL: url, CI_MERGE_REQUEST_PROJECT_ID: '3', CI_MERGE_REQUEST_IID: '5', GITLAB_TOKEN: 'made-up' }
      : { GITHUB_API_URL: url, GITHUB_REPOSITORY: 'a/b', GITHUB_EVENT_PATH: event, GITHUB_TOKEN: 'made-up' };
  const cwd = folder(rootFiles('.'));
  return {
    comments,
    run: (version) => tfdoctor(['check', '--provider', `kubectl@${version}`, '--comment'], { cwd, env }),
  };
}

test.each(['GitHub', 'GitLab'])("on %s one comment is kept up to date, and nobody else's is touched", async (name) => {
  const { comments, run } = await platform(name);
  await run('2.0.4');
  const [{ body }] = comments;
  expect(body).toContain('**blocked**');
  const others = Array.from({ length: 150 }, () => ({ user: { id: 2, type: 'User' }, body }));
  comments.unshift(...others);
  for (const [id, comment] of comments.entries()) comment.id = id;
  await run('2.1.3');
  expect(comments.map((comment) => comment.body === body)).toEqual([...others.map(() => true), false]);
});

test('a refused comment does not fail the job', async () => {
  const { run } = await platform('GitHub', { refuses: true });
  expect(await run('2.1.3')).toMatchObject({ code: 0, stderr: expect.stringContaining('no comment was posted') });
});
