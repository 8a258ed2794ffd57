// node interactions.mjs <built app>   Times what a user does in Runlane, from the input to the paint of its result.
import { chromium } from 'playwright-core';
import { times } from './content.mjs';
import { replayServer, staticServer } from './server.mjs';
import { AGENT } from './workloads.mjs';

const server = await replayServer({ seed: '1', port: 0 });
const site = await staticServer({ root: process.argv[2], port: 0 });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
const cdp = await page.context().newCDPSession(page);
await cdp.send('Performance.enable', { timeDomain: 'threadTicks' });
// Playwright's own searches run on the main thread too, so only frames that ran the app's code count.
await page.addInitScript(() => {
  window.slow = [];
  const isOurs = (frame) => frame.scripts.some(({ sourceURL, invoker }) => sourceURL.endsWith('runlane.js') || invoker.includes('FileReader'));
  new PerformanceObserver((list) => slow.push(...list.getEntries().filter(isOurs))).observe({ type: 'long-animation-frame' });
  new PerformanceObserver((list) => slow.push(...list.getEntries())).observe({ type: 'event', durationThreshold: 16 });
});

const open = (route) => page.goto(`${site.url}/?${new URLSearchParams({ server: server.url, agent: AGENT.id, ...route })}`);
const named = (name) => page.locator(`[aria-label="${name}"]`).last();
const button = (text) => page.locator(`button:text-is("${text}")`).last();
const message = named('Message');
const cpuMs = async () => (await cdp.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
const settle = () => page.waitForTimeout(600);

async function time(what, act) {
  await settle();
  await page.evaluate(() => (slow.length = 0));
  await act();
  await settle();
  const worst = await page.evaluate(() => Math.max(0, ...slow.map((entry) => entry.duration)));
  console.log(`| ${what} | ${worst ? Math.round(worst) : '<50'} |`);
}

async function cpuOf(what, act) {
  await settle();
  const before = await cpuMs();
  await act();
  console.log(`| ${what} | ${Math.round((await cpuMs()) - before)} (CPU) |`);
}

async function send(text) {
  await message.fill(text);
  await message.press('Enter');
  await button('Inspect').waitFor();
}

async function run(text) {
  await send(text);
  await page.locator('.turn:last-of-type .footer').waitFor({ timeout: 120_000 });
}

console.log('| Interaction | Longest frame, ms |\n| --- | --: |');
await open({ session: 'history-1000' });
await named('Compare').waitFor();
await time('Type in a 1,000-turn session', () => message.pressSequentially('hello there', { delay: 40 }));
await time('Open a 100-turn session', () => page.locator('a[title="history-100"]').click());
await time('Switch back to the 1,000-turn one', () => page.locator('a[title="history-1000"]').click());
await time('Load earlier turns', () => named('Transcript').evaluate((transcript) => transcript.scrollTo(0, 0)));
await page.keyboard.press('Control+f');
await time('Find in 1,000 turns', () => named('Find in conversation').pressSequentially('replica', { delay: 80 }));
await page.keyboard.press('Escape');
await named('Export run').click();
await page.locator('dialog select').selectOption('session');
await time('Export 1,000 turns', () => Promise.all([page.waitForEvent('download'), button('Save').click()]));
await cpuOf('Five idle seconds', () => page.waitForTimeout(5000));

await open();
await run('big-tool-result');
await time('Open a 5 MB JSON result', () => page.locator('.tool > button').click());
await time('Open its longest list', () => page.locator('.json-branch[aria-expanded=false]').click());

await open();
await run('many-tools');
await time('Results of 1,000 tool calls', () => named('Results').click());
await time('Their timeline', () => page.locator('[role=tab][aria-label=Timeline]').click());
await time('Inspect their model calls', () => button('Inspect').click());
await page.keyboard.press('Escape');
await named('Compare').click();
await time('Compare two such runs', () => named('Compare').click());

await open();
await run('long-list');
await named('Export run').click();
const download = page.waitForEvent('download');
await time('Export a run of 40,000 events', () => button('Save').click());
await time('Open that recording', async () => {
  await named('Open recording').setInputFiles(await (await download).path());
  await named('Position').waitFor();
});
await time('Scrub it to the start', () => named('Position').press('Home'));
await time('Replay it', () => button('Replay').click().then(() => page.waitForTimeout(3000)));

const event = (i) => `event: ${i % 10 ? 'RunContent' : 'CustomEvent'}\ndata: {"run_id": "r", "agent_id": "a", "content": "word${i}${i % 50 === 1 ? '\\n\\n' : ' '}"}\n\n`;
await named('Open recording').setInputFiles({ name: 'long.sse', mimeType: 'text/plain', buffer: Buffer.from(times(100_000, event).join('')) });
await page.locator('.player b:text-is("long.sse")').waitFor();
await button('Inspect').click();
await time('List 100,000 events', () => named('Events').click());
await time('Search them', () => named('Search events').pressSequentially('word777', { delay: 80 }));

await open();
for (let chat = 0; chat < 8; chat++) {
  await send('answer');
  await page.locator('.new-chat').click();
}
await cpuOf('Five seconds of eight chats out of sight', () => page.waitForTimeout(5000));

const reply = (path, body) => page.route(`${server.url}${path}`, (route) =>
  route.fulfill({ json: body(new URL(route.request().url()).searchParams), headers: { 'access-control-allow-origin': '*' } }));
await reply('/agents', () => [AGENT, ...times(499, (i) => ({ id: `agent-${i}`, name: `Agent ${i}`, description: 'One of many' }))]);
const sessions = times(10_000, (i) => ({ session_id: `s${i}`, session_name: `Session ${i}`, agent_id: AGENT.id, updated_at: new Date(1e12 - i * 1e7) }));
await reply('/sessions?*', (query) => ({ data: sessions.slice(25 * query.get('page') - 25, 25 * query.get('page')), meta: { total_pages: 400 } }));
await time('Load with 500 agents and 10,000 sessions', () => open().then(() => message.waitFor()));
await time('List 500 of them', async () => {
  for (let more = 0; more < 19; more++) await page.locator('.sessions .more').click().then(() => page.waitForTimeout(100));
});
await time('Filter those sessions', () => named('Filter sessions').pressSequentially('99', { delay: 80 }));
await time('Open the Agents page', () => page.locator('.rail a:has-text("Agents")').click());
await time('Search it', () => named('Search agents').pressSequentially('agent 4', { delay: 80 }));
await time('Open the palette and search', () => page.keyboard.press('Control+k').then(() => page.keyboard.type('ion 12', { delay: 80 })));

await browser.close();
for (const each of [server, site]) each.close();
