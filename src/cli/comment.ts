// Keeps one comment on the pull request that this CI job runs for.
import { type HttpClient, httpClient, unexpectedStatus } from '../store/direct/http-client';
import type { Environment } from '../support/environment';
import { DoctorError } from '../support/errors';
import { sha256 } from '../support/hash';
import { type Json, listAt, parseJson, stringAt, valueAt } from '../support/json';
import { readText } from '../support/text';

interface Discussion {
  readonly api: string;
  /** Paths under `api`. */
  readonly comments: string;
  comment(id: Json | undefined): string;
  readonly updateMethod: 'PATCH' | 'PUT';
  readonly headers: Readonly<Record<string, string>>;
}

const PAGE_SIZE = 100;
const MOST_PAGES = 30;

/**
 * `name` tells the comments of several jobs apart. If `isQuiet`, it updates an existing comment but posts no new one.
 */
export async function postComment(markdown: string, name: string, isQuiet: boolean, env: Environment): Promise<void> {
  const discussion = discussionOf(env);
  const client = httpClient({}, env);
  const marker = `<!-- tfdoctor ${sha256(name).slice(0, 12)} -->`;
  const earlier = await findComment(discussion, client, marker);
  if (!earlier && isQuiet) return;
  const response = await client.request({
    method: earlier ? discussion.updateMethod : 'POST',
    url: discussion.api + (earlier ? discussion.comment(valueAt(earlier, 'id')) : discussion.comments),
    headers: { ...discussion.headers, 'content-type': 'application/json' },
    body: JSON.stringify({ body: `${marker}\n${markdown}` }),
  });
  if (response.status >= 300) throw unexpectedStatus('write the comment', response);
}

async function findComment(
  { api, comments, headers }: Discussion,
  client: HttpClient,
  marker: string,
): Promise<Json | undefined> {
  const get = (path: string) => client.request({ url: api + path, headers });
  // A GitHub job's token has no user, and writes as a bot. Someone else's comment may quote the marker.
  const ownId = valueAt(parseJson(String((await get('/user')).body)), 'id');
  const isOwn = (comment: Json): boolean => {
    const author = valueAt(comment, 'user') ?? valueAt(comment, 'author');
    return ownId === undefined ? valueAt(author, 'type') === 'Bot' : valueAt(author, 'id') === ownId;
  };
  for (let page = 1; page <= MOST_PAGES; page++) {
    const response = await get(`${comments}?per_page=${PAGE_SIZE}&page=${page}`);
    if (response.status !== 200) throw unexpectedStatus('list the comments', response);
    const listed = listAt(parseJson(String(response.body)));
    const found = listed.find((comment) => stringAt(comment, 'body')?.startsWith(marker) && isOwn(comment));
    if (found || listed.length < PAGE_SIZE) return found;
  }
  return undefined;
}

function discussionOf(env: Environment): Discussion {
  const token = (name: string): string => {
    if (env[name]) return env[name];
    throw new DoctorError(`${name} is not set.`);
  };
  if (env.CI_API_V4_URL && env.CI_MERGE_REQUEST_IID) {
    const comments = `/projects/${env.CI_MERGE_REQUEST_PROJECT_ID}/merge_requests/${env.CI_MERGE_REQUEST_IID}/notes`;
    const headers = { 'private-token': token('GITLAB_TOKEN') };
    return { api: env.CI_API_V4_URL, comments, comment: (id) => `${comments}/${id}`, updateMethod: 'PUT', headers };
  }
  const number = env.GITHUB_EVENT_PATH && valueAt(parseJson(readText(env.GITHUB_EVENT_PATH)), 'pull_request', 'number');
  if (!env.GITHUB_API_URL || !number)
    throw new DoctorError('this job does not run for a pull request on GitHub or GitLab.');
  const issues = `/repos/${env.GITHUB_REPOSITORY}/issues`;
  return {
    api: env.GITHUB_API_URL,
    comments: `${issues}/${number}/comments`,
    comment: (id) => `${issues}/comments/${id}`,
    updateMethod: 'PATCH',
    headers: {
      authorization: `Bearer ${token('GITHUB_TOKEN')}`,
      accept: 'application/vnd.github+json',
      'user-agent': 'tfdoctor',
    },
  };
}
