// node bench.mjs [options] <ui>...   See README.md.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { ADAPTERS } from './adapters.mjs';
import { measure } from './measure.mjs';
import { ratios, render, summarize } from './report.mjs';
import { replayServer, staticServer } from './server.mjs';
import { LARGE, WORKLOADS } from './workloads.mjs';

const text = (value) => ({ type: 'string', default: value });
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: text('1'), runs: text('3'), only: text(Object.keys(WORKLOADS).join()), cap: text('90'), port: text('0'),
    json: text(), screenshots: text(), chromium: text(process.env.CHROMIUM ?? '/usr/bin/chromium'),
  },
});

function fail(problem) {
  console.error(`${problem}\nusage: node bench.mjs [options] (floor | [label:]adapter=URL-or-directory)...`);
  process.exit(2);
}

const known = { ...WORKLOADS, ...LARGE };
const names = options.only.split(',');
for (const name of names) if (!known[name]) fail(`Unknown workload "${name}". Known: ${Object.keys(known).join(', ')}`);
if (!positionals.length) fail('Name at least one UI.');

// With --port the servers take consecutive ports; without it, any free ones.
const servers = [];
const nextPort = () => Number(options.port) && Number(options.port) + servers.length;
const server = await replayServer({ seed: options.seed, port: nextPort() });
servers.push(server);

const uis = [];
for (const spec of positionals) {
  const floor = `floor:workbench=${fileURLToPath(new URL('floor', import.meta.url))}`;
  const [, label, adapter, where] = (spec === 'floor' ? floor : spec).match(/^(?:([\w-]+):)?([\w-]+)=(.+)$/) ?? [];
  if (!ADAPTERS[adapter]) fail(`No adapter in "${spec}". Known: ${Object.keys(ADAPTERS).join(', ')}`);
  if (uis.some((ui) => ui.label === (label ?? adapter))) fail(`Give "${spec}" a label of its own.`);
  const remote = /^https?:/.test(where);
  if (!remote && !existsSync(join(where, 'index.html'))) fail(`No index.html in ${where}`);
  if (!remote) servers.push(await staticServer({ root: where, port: nextPort() }));
  uis.push({ label: label ?? adapter, adapter: ADAPTERS[adapter], url: remote ? where.replace(/\/$/, '') : servers.at(-1).url });
}
if (options.screenshots) mkdirSync(options.screenshots, { recursive: true });

const shared = { server, executablePath: options.chromium, capMs: options.cap * 1000 };
// A discarded load fills each UI server's caches.
for (const ui of uis) await measure({ ...shared, ui, workload: WORKLOADS.cold });

// UIs take turns within each round, so that noise from the machine falls on all of them.
const output = { seed: options.seed, capSeconds: Number(options.cap), results: {} };
for (let round = 1; round <= options.runs; round++) {
  for (const name of names) {
    const byUi = (output.results[name] ??= {});
    for (const ui of uis) {
      const screenshot = options.screenshots && join(options.screenshots, `${name}.${ui.label}.png`);
      const run = await measure({ ...shared, ui, workload: known[name], screenshot });
      console.error(`${round}/${options.runs} ${name} ${ui.label}: ${run.status}, ${run.cpuMs?.toFixed(0)} ms CPU`);
      const entry = (byUi[ui.label] ??= { runs: [] });
      entry.runs.push(run);
      entry.median = summarize(entry.runs);
      if (ui !== uis[0]) entry.ratio = ratios(byUi[uis[0].label].median, entry.median);
      if (options.json) writeFileSync(options.json, `${JSON.stringify(output, null, 1)}\n`);
    }
  }
}
console.log(render(output));
for (const each of servers) each.close();
process.exitCode = Object.values(output.results).every((byUi) => byUi[uis[0].label].median.status === 'ok') ? 0 : 1;
