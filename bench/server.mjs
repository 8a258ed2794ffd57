// A replay of AgentOS 3.1.10. The message picks the run: send "answer", "long-answer", ...
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { AGENT, EPOCH, LARGE, MEMBERS, MODEL, SESSIONS, TEAM, history, script, stored } from './workloads.mjs';

const DB = 'bench-db';
const TICK_MS = 4;
const describe = (entity) => ({ ...entity, db_id: DB, model: { name: 'Replay', model: MODEL.model, provider: MODEL.model_provider } });
const summarize = (entity) => ({ ...entity, db_id: DB, model: { id: MODEL.model, provider: MODEL.model_provider } });

const FIXED = {
  '/health': { status: 'ok', instantiated_at: new Date(EPOCH * 1000) },
  '/info': {
    os_id: 'bench', name: 'Bench', os_version: '1.0.0', agno_version: '3.1.10', agent_count: 1, team_count: 1,
    workflow_count: 0, mcp: { enabled: false }, auth_mode: 'none', user_isolation: false,
  },
  '/config': {
    os_id: 'bench', name: 'Bench', available_models: [{ id: MODEL.model, provider: MODEL.model_provider }],
    databases: [DB], company: null, queue: { durable: false, queue_per_session: false },
    agents: [summarize(AGENT)], teams: [summarize(TEAM)], workflows: [], interfaces: [],
  },
  '/agents': [describe(AGENT)],
  [`/agents/${AGENT.id}`]: describe(AGENT),
  '/teams': [{ ...describe(TEAM), mode: 'broadcast', members: MEMBERS.map(describe) }],
  [`/teams/${TEAM.id}`]: { ...describe(TEAM), mode: 'broadcast', members: MEMBERS.map(describe) },
  '/workflows': [],
};

function sessionSummary(session_id, runs) {
  const { run_input, created_at } = runs[0];
  const { agent_id, team_id } = runs.at(-1);
  return {
    session_id, session_name: session_id in SESSIONS ? session_id : run_input, session_state: {}, created_at,
    updated_at: runs.at(-1).created_at, session_type: team_id ? 'team' : 'agent', agent_id, team_id,
  };
}

function listen(port, handle) {
  const server = createServer((req, res) =>
    handle(req, res, new URL(req.url, 'http://localhost')).catch((error) => res.destroy(error)));
  return new Promise((resolve, reject) =>
    server.on('error', reject).listen(port, '127.0.0.1', () =>
      resolve({ url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() })));
}

/** `sent` holds the Date.now() of a stream's start and last byte, and of the first stored runs. */
export async function replayServer({ seed, port }) {
  const histories = Object.fromEntries(Object.keys(SESSIONS).map((id) => [id, history(seed, id)]));
  const sent = {};
  const scripts = new Map();
  const sessions = new Map();
  const turns = new Map();

  function reset() {
    for (const key of Object.keys(sent)) delete sent[key];
    turns.clear();
    sessions.clear();
    for (const [id, { runs }] of Object.entries(histories)) sessions.set(id, runs);
  }

  /** The script the next `message` will play; built ahead so that building it is never timed. */
  function prepare(message) {
    const turn = turns.get(message) ?? 0;
    if (turn > 0) return script(seed, message, turn);
    if (!scripts.has(message)) scripts.set(message, script(seed, message));
    return scripts.get(message);
  }

  async function stream(req, res, isTeam) {
    const form = await new Response(await buffer(req), { headers: { 'content-type': req.headers['content-type'] } }).formData();
    const input = form.get('message');
    const message = isTeam && !LARGE[input.trim()]?.team ? 'team' : input.trim();
    const session_id = form.get('session_id') || randomUUID();
    const indexed = form.get('background') === 'true';
    const { run, frames } = prepare(message);
    turns.set(message, (turns.get(message) ?? 0) + 1);

    res.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8' });
    const start = (sent.streamStart = Date.now());
    // The clock never waits for the client: a model does not slow down for a slow page.
    for (const [index, { at, event }] of frames.entries()) {
      while (start + at > Date.now()) await sleep(Math.max(TICK_MS, start + at - Date.now()));
      if (res.destroyed) return;
      const data = { created_at: Math.floor(Date.now() / 1000), ...event, session_id, event_index: indexed ? index : undefined };
      res.write(`event: ${event.event}\ndata: ${JSON.stringify(data)}\n\n`);
    }
    sent.lastByte = Date.now();
    const runs = [...(run.members ?? []), run].map((each) => stored(each, session_id, input, Math.floor(start / 1000)));
    sessions.set(session_id, [...(sessions.get(session_id) ?? []), ...runs]);
    res.end();
  }

  function get({ pathname, searchParams: query }) {
    if (pathname === '/sessions') {
      const data = [...sessions].map(([id, runs]) => sessionSummary(id, runs)).reverse()
        .filter((s) => s.session_type === (query.get('type') ?? s.session_type));
      return { data, meta: { page: 1, limit: 20, total_pages: 1, total_count: data.length, search_time_ms: 0 } };
    }
    const [, id, rest, runId] = pathname.match(/^\/sessions\/([^/]+)(?:\/(runs|run-previews)(?:\/([^/]+))?)?$/) ?? [];
    if (!sessions.has(id)) return FIXED[pathname];
    if (!rest) return sessionSummary(id, sessions.get(id));
    if (runId) return sessions.get(id).find((run) => run.run_id === runId);
    const statuses = query.getAll('status').map((status) => status.toUpperCase());
    const runs = sessions.get(id).filter(({ created_at, status }) => {
      const second = Date.parse(created_at) / 1000;
      return second >= (query.get('created_after') ?? 0) && second <= (query.get('created_before') ?? Infinity)
        && (!statuses.length || statuses.includes(status));
    });
    if (rest === 'runs') return runs;
    return runs.map(({ run_id, agent_id, team_id, status, created_at }) => ({ run_id, agent_id, team_id, status, created_at }));
  }

  reset();
  const http = await listen(port, async (req, res, url) => {
    res.setHeader('access-control-allow-origin', req.headers.origin ?? '*');
    res.setHeader('access-control-allow-credentials', 'true');
    if (req.method === 'OPTIONS') {
      return res.writeHead(200, {
        'access-control-allow-methods': 'DELETE, GET, HEAD, OPTIONS, PATCH, POST, PUT',
        'access-control-allow-headers': req.headers['access-control-request-headers'] ?? '',
        'access-control-max-age': '600',
      }).end();
    }
    if (req.method === 'POST' && url.pathname === `/agents/${AGENT.id}/runs`) return stream(req, res, false);
    if (req.method === 'POST' && url.pathname === `/teams/${TEAM.id}/runs`) return stream(req, res, true);
    const found = req.method === 'GET' ? get(url) : undefined;
    res.writeHead(found ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(found ?? { detail: 'Not Found' }));
    if (found?.length && url.pathname.endsWith('/runs')) sent.firstRuns ??= Date.now();
  });
  return { ...http, histories, prepare, reset, sent };
}

const TYPES = {
  '.html': 'text/html', '.js': 'text/javascript', '.mjs': 'text/javascript', '.css': 'text/css',
  '.wasm': 'application/wasm', '.svg': 'image/svg+xml', '.json': 'application/json', '.woff2': 'font/woff2',
};

/** Serves a built UI with default-level gzip, which is also what `next start` does. */
export function staticServer({ root, port }) {
  const cache = new Map();
  return listen(port, async (req, res, { pathname }) => {
    const file = join(root, normalize(pathname.replace(/\/$/, '/index.html')));
    if (!cache.has(file)) cache.set(file, await readFile(file).then(gzipSync, () => null));
    if (!cache.get(file)) return res.writeHead(404).end();
    res.writeHead(200, { 'content-type': TYPES[extname(file)] ?? 'application/octet-stream', 'content-encoding': 'gzip' }).end(cache.get(file));
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values } = parseArgs({ options: { seed: { type: 'string', default: '1' }, port: { type: 'string', default: '0' } } });
  console.log(`Replaying AgentOS at ${(await replayServer({ seed: values.seed, port: Number(values.port) })).url}`);
}
